package admission

import (
	"cmp"
	"slices"
)

// A candidate is an entry in the line, with its sort key beside it.
type candidate struct {
	*entry
	priority int32
	place    Order
}

// admit decides for every item that is still open, in line order.
func (p *planner) admit() {
	if p.preparing {
		return
	}
	budget, speaker := p.budget()
	line := p.line(budget.window)
	p.plan.Line = make([]Waiter, 0, len(line))

	// An admission can change why an item ahead of it is held, or make room by
	// replacing a dearer revision. Holds count only from a pass without that.
	conflicts, ends := len(p.plan.Holds), len(p.plan.Ends)
	for overtaken := true; overtaken; {
		p.plan.Line, p.plan.Holds, p.plan.Ends = p.plan.Line[:0], p.plan.Holds[:conflicts], p.plan.Ends[:ends]
		line, overtaken = p.pass(line, budget, speaker)
	}
	p.savedFor = budget.savedFor
	if budget.savesAt < budget.window.End {
		p.wakeAt(budget.savesAt)
	}
	p.plan.next = budget.Decide(&Request{Cost: 1}).Reason
}

// pass goes through the line once and returns those that are still held.
func (p *planner) pass(line []candidate, budget *Budget, speaker *speaker) (held []candidate, overtaken bool) {
	budget.startPass()
	held = line[:0]
	for _, c := range line {
		request := p.request(c.entry)
		facts := budget.Decide(&request)
		if c.Name == p.explain {
			explained := *facts
			p.explained = &explained
		}
		if facts.Reason.Admits() {
			p.accept(c.entry, &request, facts.Record)
			overtaken = overtaken || len(held) > 0
			continue
		}
		held = append(held, c)
		if !overtaken {
			p.hold(c.entry, facts, speaker.holdMessage(c.entry, facts, budget.everFits))
		}
	}
	return held, overtaken
}

func (p *planner) budget() (*Budget, *speaker) {
	s := &speaker{scope: p.scope.Name, window: &Window{}, lost: p.lost, predecessor: p.predecessor(), said: map[topic]string{}}
	ledger := &Ledger{}
	if p.current != nil {
		s.window, ledger = p.current.window, &p.current.Ledger
		s.snapshot = ChooseSnapshot(s.window, p.scope.Snapshots, p.now)
	}
	b := newBudget(s.window, ledger, s.snapshot, p.now)
	b.facts.Lost, b.facts.Unresolved = p.lost != nil, s.predecessor != nil
	b.facts.Sealed = sealed(s.window, p.scope.Windows, p.now)
	return b, s
}

// line returns the open entries by class priority, then by place.
func (p *planner) line(w *Window) []candidate {
	line := make([]candidate, 0, len(p.entries))
	for i := range p.entries {
		if e := &p.entries[i]; e.open {
			c := candidate{entry: e, place: e.lineage.Place}
			if class := w.classIndex(e.Class); class >= 0 {
				c.priority = w.Classes[class].Priority
			}
			line = append(line, c)
		}
	}
	slices.SortFunc(line, func(a, b candidate) int {
		if a.priority != b.priority {
			return cmp.Compare(b.priority, a.priority)
		}
		if c := a.place.Compare(b.place); c != 0 {
			return c
		}
		return cmp.Compare(a.Name, b.Name)
	})
	return line
}

func (p *planner) request(e *entry) Request {
	r := Request{
		Name: e.Name, Cost: e.Cost, Class: e.Class, Submitter: e.Submitter, SubmitterKey: e.Keys.Submitter,
		Since: e.lineage.Place.Created, Deferred: e.standing.deferredAt(p.now), Override: e.standing.override != nil,
	}
	if r.Deferred {
		p.wakeAt(e.standing.deferral.Until)
	}
	// One write can swap two reservations only within one ledger.
	if h := e.replaces; h != nil && h.book == p.current && !h.pinned && (h.entry == nil || !h.entry.told) {
		r.Replaces = h.Reservation
	}
	return r
}

// accept reserves for an admitted item, in place of the revision that it replaces.
func (p *planner) accept(e *entry, request *Request, record Record) {
	record.LedgerVersion += record.versionSteps()
	r := e.Reservation(&record, record.Window)
	r.After, r.Receipt, r.Keys.UID = e.standing.mark(), &record, e.Keys.UID
	if request.Replaces != nil {
		r.Replaces = request.Replaces.Item
		p.drop(e.replaces)
		p.replaced[r.Replaces] = e.replaces
	}
	p.reserve(e, r)
	p.tellAdmitted(e, &record)
	p.plan.Confirm.SnapshotsOf = record.Window
	// The older revision is told by the next plan.
	p.plan.Again = p.plan.Again || e.replaces != nil
}

// hold puts an item in the plan's line, and tells it if it would hear anything new.
func (p *planner) hold(e *entry, facts *Facts, message string) {
	p.plan.Line = append(p.plan.Line, Waiter{e.Item, facts.Reason, message, facts.Cost, e.lineage.Place.Created})
	was := &e.Status
	if was.State == StateHold && was.Reason == facts.Reason && was.Message == message && was.Lineage == *e.lineage &&
		slices.EqualFunc(was.Applied, e.standing.inForce(), (*Transition).sameAs) {
		return
	}
	list := &p.plan.Holds
	if e.holding != nil {
		list = &p.plan.Ends // it was deferred while admitted
	}
	record := facts.Record
	e.tell(list, Status{State: StateHold, Reason: facts.Reason, Message: message, Record: &record})
}
