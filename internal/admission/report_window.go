package admission

import (
	"cmp"
	"fmt"
	"slices"
)

// WindowReport is a window's ledger after a plan, and what its status says.
type WindowReport struct {
	Window *Window
	Ledger Ledger
	// Changed is true if Ledger differs from the window's.
	Changed bool
	// Mark asks for the window's annotation, after its ledger has been written.
	Mark bool
	// Summary is nil if the plan is only a step towards it.
	Summary *Summary
}

// Summary answers questions about a window without a list of its items.
type Summary struct {
	Snapshot  *Snapshot // nil if it has none
	ExpiresAt int64
	Owner     string
	Overrides []OverrideUse

	// Only the current window has a line.
	Held     int64
	Holds    []HoldGroup
	SavedFor string

	// Stalled is true if the window needs a person.
	Stalled, Open, SnapshotFresh, Overcommitted, Accepting Finding
}

// Finding is the value of one condition.
type Finding struct {
	True    bool
	Reason  Reason
	Message string
}

// HoldGroup is the items held for one reason. Since is the oldest one's.
type HoldGroup struct {
	Reason Reason
	Count  int64
	Since  int64
}

// OverrideUse is a reservation that an Override made.
type OverrideUse struct {
	Item  string
	Cost  int64
	Actor string
}

// PushesBack is the hysteresis of backpressure: it starts once waiting reaches
// 75% of room, and stops at 25%.
func PushesBack(was bool, waiting, room int64) bool {
	return 4*waiting > room && (was || 4*waiting >= 3*room)
}

func (p *planner) reportWindows() {
	byWindow := map[string][]*Snapshot{}
	for _, s := range p.scope.Snapshots {
		byWindow[s.Window] = append(byWindow[s.Window], s)
		p.wakeAt(s.CapturedAt)
	}
	p.chosen = make(map[string]SnapshotReport, len(p.books))
	p.plan.Windows = make([]WindowReport, len(p.books))
	for i, b := range p.books {
		w := b.window
		p.wakeAt(w.Start)
		p.wakeAt(w.End)
		if b.Seal != nil {
			p.wakeAt(b.Seal.At)
		}
		if b.changed {
			p.dropToldReceipts(b)
		}
		report := &p.plan.Windows[i]
		*report = WindowReport{Window: w, Ledger: b.Ledger, Changed: b.changed, Mark: b.OpenedAt != 0 && !w.Marked}
		switch {
		case p.preparing:
		case b == p.current:
			report.Summary = p.summarize(b, p.scope.Snapshots)
			p.summarizeLine(report.Summary)
		default:
			report.Summary = p.summarize(b, byWindow[w.Name])
		}
	}
}

func (p *planner) summarize(b *book, snapshots []*Snapshot) *Summary {
	w := b.window
	snapshot := ChooseSnapshot(w, snapshots, p.now)
	facts := windowFacts(w, snapshot, p.now)
	facts.LedgerVersion = b.Version

	s := &Summary{
		Owner:     owner(w, snapshot),
		Overrides: p.overrides(b),
		Open:      p.openness(w),
		Accepting: Finding{false, NotCurrent, "This is not the scope's current window."},
	}
	if s.Open.Reason == LedgerLost || s.Open.Reason == WindowOverlap {
		s.Stalled = Finding{true, s.Open.Reason, s.Open.Message}
	}
	s.SnapshotFresh = freshness(w, snapshot, &facts)
	p.chosen[w.Name] = SnapshotReport{}
	if facts.Snapshot != "" {
		s.Snapshot, s.ExpiresAt = snapshot, snapshot.CapturedAt+w.MaxSnapshotAge
		p.chosen[w.Name] = snapshotUse(snapshot, s)
		if s.ExpiresAt < w.End {
			p.wakeAt(s.ExpiresAt + 1)
		}
	}
	s.Overcommitted = overcommitment(w, &b.Ledger, s.Snapshot)
	return s
}

func (p *planner) openness(w *Window) Finding {
	if w.Lost() {
		return Finding{false, LedgerLost, lostMessage(w)}
	}
	if p.now < w.End {
		if twin := Twin(w, p.scope.Windows, p.now); twin != nil {
			return Finding{false, WindowOverlap, fmt.Sprintf("Window %s has the same start and is older, so it counts instead. Delete this one, or change its start.", twin.Name)}
		}
	}
	switch {
	case p.now >= w.End && w != p.current.window:
		return Finding{false, WindowClosed, "It ended at " + stamp(w.End) + "."}
	case w != p.current.window || !w.Contains(p.now) || sealed(w, p.scope.Windows, p.now):
		return Finding{false, WindowClosed, closedMessage(w, p.now)}
	}
	return Finding{true, WindowOpen, "It is open until " + stamp(w.End) + "."}
}

func freshness(w *Window, snapshot *Snapshot, facts *Facts) Finding {
	if facts.At >= w.End {
		return Finding{false, WindowClosed, "The window has ended."}
	}
	if problem := facts.snapshotProblem(); problem != "" {
		return Finding{false, problem, (&speaker{window: w, snapshot: snapshot}).aboutSnapshot(problem)}
	}
	return Finding{true, Fresh, fmt.Sprintf("Snapshot %s is fresh until %s.", snapshot.Name, stamp(snapshot.CapturedAt+w.MaxSnapshotAge))}
}

func overcommitment(w *Window, ledger *Ledger, snapshot *Snapshot) Finding {
	const advice = " Reservations stand, and new work waits until enough of them are finished, deferred or reassigned."
	if used := ledger.Used(); snapshot != nil && used > snapshot.Capacity {
		return Finding{true, OverCapacity, fmt.Sprintf("It uses %s of a capacity of %d.%s", units(used), snapshot.Capacity, advice)}
	}
	if slots := int64(len(ledger.Reservations)); slots > w.QueueLimit {
		return Finding{true, OverQueueLimit, fmt.Sprintf("It has %d reserved against a queue limit of %d.%s", slots, w.QueueLimit, advice)}
	}
	return Finding{false, WithinLimits, "Its reservations are within its limits."}
}

// overrides lists the reservations that an Override made, and the revisions that
// have taken one of them over.
func (p *planner) overrides(b *book) []OverrideUse {
	if len(b.Reservations) == 0 {
		return nil
	}
	actors := map[string]string{}
	for _, w := range p.scope.Windows {
		for _, reported := range w.Overrides {
			actors[reported.Item] = reported.Actor
		}
	}
	var uses []OverrideUse
	for _, r := range b.Reservations {
		actor := ""
		if r.Replaces != "" {
			actor = cmp.Or(actors[r.Item], actors[r.Replaces])
		}
		if r.Override {
			actor = cmp.Or(p.overrider(p.holdings[r.Item]), actors[r.Item])
		}
		if r.Override || actor != "" {
			uses = append(uses, OverrideUse{r.Item, r.Cost, actor})
		}
	}
	return uses
}

func (p *planner) overrider(h *holding) string {
	if h.entry == nil || h.entry.standing.override == nil {
		return ""
	}
	return h.entry.standing.override.Actor
}

func (p *planner) summarizeLine(s *Summary) {
	s.Held, s.SavedFor = int64(len(p.plan.Line)), p.savedFor
	for _, waiter := range p.plan.Line {
		i := slices.IndexFunc(s.Holds, func(g HoldGroup) bool { return g.Reason == waiter.Reason })
		if i < 0 {
			i, s.Holds = len(s.Holds), append(s.Holds, HoldGroup{Reason: waiter.Reason, Since: waiter.Since})
		}
		s.Holds[i].Count++
		s.Holds[i].Since = min(s.Holds[i].Since, waiter.Since)
	}
	slices.SortFunc(s.Holds, func(a, b HoldGroup) int { return cmp.Compare(a.Reason, b.Reason) })

	room := p.current.window.WaitingRoom
	was := slices.ContainsFunc(p.scope.Windows, func(w *Window) bool { return w.PushingBack })
	s.Accepting = Finding{true, RoomToWait, "Producers may submit."}
	if PushesBack(was, s.Held, room) {
		s.Accepting = Finding{false, WaitingRoomFull, fmt.Sprintf("Producers should wait until the held items are down to %d.", room/4)}
	}
}
