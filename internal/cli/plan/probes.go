package plan

import (
	"fmt"

	"github.com/reviewbudget/reviewbudget/internal/admission"
	"github.com/reviewbudget/reviewbudget/internal/cli/screen"
)

// A probe is the answer of a scope's settings to one more unit of work in a set situation.
type probe struct {
	Situation string           `json:"situation"`
	Decision  string           `json:"decision"`
	Reason    admission.Reason `json:"reason"`
	WouldHold admission.Reason `json:"wouldHold,omitempty"`

	question string
}

// probesOf puts the release questions to the current window's settings and
// snapshot. Each starts from an empty ledger, so that no other limit hides the answer.
func probesOf(current *admission.WindowReport) []probe {
	if current == nil || current.Summary.Snapshot == nil {
		return []probe{}
	}
	window, snapshot := *current.Window, *current.Summary.Snapshot
	snapshot.Pin = admission.Pin{}
	// A snapshot that was taken late would outlive the window, and the probes are of the settings.
	snapshot.CapturedAt = min(snapshot.CapturedAt, window.Start)
	fresh, expiry := window.Start, window.Start+window.MaxSnapshotAge
	newItem := func(name, uid string, cost int64) *admission.Item {
		return &admission.Item{Name: name, Revision: "r1", Origin: window.Scope, Cost: cost,
			Keys: admission.Keys{UID: uid, Spec: name, Submitter: name}, Status: admission.Status{Scope: window.Scope}}
	}
	// ask decides an item of one unit, beside one that was admitted earlier, if any.
	ask := func(situation, question string, at int64, earlier *admission.Item) probe {
		w, item := window, newItem("probe", "second", 1)
		w.Marked, w.Ledger = true, admission.Ledger{OpenedAt: max(w.Start, 1)}
		if earlier != nil && earlier.Cost > 0 {
			record := &admission.Record{Basis: admission.Basis{At: at, Window: w.Name}, Cost: earlier.Cost}
			w.Ledger.Reservations = []*admission.Reservation{earlier.Reservation(record, w.Name)}
		}
		scope := &admission.Scope{Name: w.Scope, Windows: []*admission.Window{&w}, Snapshots: []*admission.Snapshot{&snapshot}, Items: []*admission.Item{item}}
		status := admission.Settle(scope, at).Scope.Items[0].Status
		p := probe{situation, string(status.State), status.Reason, status.Record.WouldHold, question}
		if status.Reason == admission.ExistingReservation {
			p.Decision = "ALREADY_ADMITTED"
		}
		return p
	}
	probes := []probe{
		ask("fullyReserved", fmt.Sprintf("the budget of %d is fully reserved", snapshot.Capacity), fresh, newItem("other", "other", snapshot.Capacity)),
	}
	if expiry+1 < window.End { // or else no snapshot can go stale
		probes = append(probes,
			ask("snapshotAtMaxAge", "the snapshot is exactly "+screen.Length(window.MaxSnapshotAge)+" old", expiry, nil),
			ask("snapshotPastMaxAge", "the snapshot is a second older", expiry+1, nil))
	}
	return append(probes, ask("deliveredTwice", "it is delivered twice", fresh, newItem("probe", "first", 1)))
}

func (p *probe) answer() string {
	switch {
	case p.WouldHold != "":
		return fmt.Sprintf("%s despite %s", p.Decision, p.WouldHold)
	case p.Reason == admission.Reserved:
		return p.Decision
	case p.Reason == admission.ExistingReservation:
		return p.Decision + ", reserved once"
	}
	return fmt.Sprintf("%s, %s", p.Decision, p.Reason)
}
