package admission_test

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/reviewbudget/reviewbudget/internal/admission"
)

// playedScope plays random work through two windows, and returns the scope at rest and the time.
func playedScope(t *rapid.T) (*admission.Scope, int64) {
	scope := &admission.Scope{Name: "docs", Transitions: map[string][]*admission.Transition{}}
	for i, name := range []string{"w1", "w2"} {
		start := int64(1000 + 20*i)
		scope.Windows = append(scope.Windows, &admission.Window{
			Name: name, Scope: "docs", Start: start, End: start + 100, QueueLimit: 50, MaxSnapshotAge: 999, Mode: admission.ModeEnforce,
			Consume: rapid.Bool().Draw(t, "consume"), ManualRollover: rapid.Bool().Draw(t, "manual"),
		})
		scope.Snapshots = append(scope.Snapshots, &admission.Snapshot{Name: name, Scope: "docs", Window: name, Capacity: 12, CapturedAt: start})
	}
	now := int64(1000)
	for step := range rapid.IntRange(1, 40).Draw(t, "steps") {
		now++
		name, order := fmt.Sprint("n", step), admission.Order{Created: now, Sequence: 1}
		takingOver := now == scope.Windows[1].Start // records cannot tell which came first in this second
		actions := []admission.Action{"", "", "", admission.Complete, admission.Complete, admission.Cancel, admission.Defer, admission.CarryOver}
		if action := rapid.SampledFrom(actions).Draw(t, "action"); action == "" || step == 0 || takingOver {
			scope.Items = append(scope.Items, &admission.Item{
				Name: name, Revision: "r", Origin: "docs", Cost: rapid.Int64Range(1, 5).Draw(t, "cost"),
				Keys:   admission.Keys{UID: name, Spec: name, Subject: rapid.SampledFrom([]string{"", "", "pr"}).Draw(t, "subject")},
				Status: admission.Status{Scope: "docs", Lineage: admission.Lineage{Order: order, Place: order}},
			})
		} else {
			item := scope.Items[rapid.IntRange(0, len(scope.Items)-1).Draw(t, "item")].Name
			transition := &admission.Transition{Name: name, Key: name, Ref: admission.Ref{Item: item, Revision: "r"}, Action: action, Order: order}
			if action == admission.Defer {
				transition.Until = now + 3
			}
			scope.Transitions[item], scope.Unsettled = append(scope.Transitions[item], transition), append(scope.Unsettled, transition)
		}
		scope = admission.Settle(scope, now).Scope
	}
	return scope, now
}

func TestRecoverRebuildsWhatWasLost(t *testing.T) {
	promised := func(l admission.Ledger) []string {
		list := []string{fmt.Sprint("consumed ", l.Consumed)}
		for _, r := range l.Reservations {
			list = append(list, fmt.Sprint(r.Item, " ", r.Cost, " ", r.Version, " ", r.From, " ", r.After))
		}
		slices.Sort(list)
		return list
	}
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		scope, now := playedScope(t)
		was := map[string]admission.Ledger{}
		for _, w := range scope.Windows {
			if w.Marked && rapid.Bool().Draw(t, "lost") {
				was[w.Name], w.Ledger = w.Ledger, admission.Ledger{}
			}
		}
		recovery, err := admission.Recover(scope, now, nil)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(recovery.Windows).To(HaveLen(len(was)))
		for _, report := range recovery.Windows {
			g.Expect(promised(report.Ledger)).To(Equal(promised(was[report.Window.Name])), report.Window.Name)
			for _, r := range report.Ledger.Reservations {
				g.Expect(r.From != "" || r.Version <= report.Ledger.Version).To(BeTrue(), "a version must not come round again")
			}
		}
	})
}

func TestRecoverDoesNotRenewAPinnedSnapshot(t *testing.T) {
	recovery, err := admission.Recover(&admission.Scope{
		Name: "docs", Windows: []*admission.Window{{Name: "w", Scope: "docs", End: 99, Marked: true}},
		Snapshots: []*admission.Snapshot{{Scope: "docs", Window: "w", Pin: admission.Pin{Set: true, Version: 7}}},
	}, 1, nil)
	NewWithT(t).Expect(recovery, err).To(HaveField("Windows", ConsistOf(HaveField("Ledger.Version", BeEquivalentTo(8)))))
}

func TestRecoverDoubtsEachItemThatLostItsOwnStatus(t *testing.T) {
	s := begin(t, 2, "")
	for _, name := range []string{"kept", "lost", "held"} {
		s.submit(name, "")
	}
	s.expect("kept: RESERVED, lost: RESERVED, held: REVIEW_BUDGET_EXHAUSTED")
	saved := s.wipe()
	for _, obj := range saved {
		s.restore(obj)
		if name := obj.GetName(); name == "kept" || name == "held" {
			s.restoreStatus(obj)
		}
	}
	_, err := admission.Recover(s.inventory().Gather("docs"), s.now, nil)
	s.Expect(err).To(MatchError(ContainSubstring("is being restored")))

	s.now += admission.RestoreQuiet
	s.expect("kept: RESERVED, lost: LEDGER_LOST, held: LEDGER_LOST")
	recovery, err := admission.Recover(s.inventory().Gather("docs"), s.now, nil)
	s.Expect(recovery, err).To(HaveField("InDoubt", ConsistOf(HaveField("Name", "lost"))))
}
