package admission

// endItems tells the items that have finished, moved or cannot be decided.
func (p *planner) endItems() {
	for i := range p.entries {
		e := &p.entries[i]
		if !e.open {
			continue
		}
		if e.givesUpUnseen() {
			p.plan.Confirm.Windows = true
		}
		switch home := p.home(e); {
		case e.superseded():
			p.finish(e, StateSuperseded, supersededMessage(e.lineage.SupersededBy))
		case e.standing.completed():
			p.finish(e, StateCompleted, endMessage(e.standing.end))
		case e.standing.end != nil:
			p.finish(e, StateCancelled, endMessage(e.standing.end))
		case p.conflicts(e):
			p.tellConflict(e)
		case e.holding != nil && e.Status.GivesUp(e.holding.Reservation):
			e.open = false // told, and waiting for its release
		case home != p.scope.Name, e.leaves() && !e.standing.deferredAt(p.now):
			e.tell(&p.plan.Ends, Status{Scope: home, State: StateHold, Reason: Requeued, Message: requeuedMessage(home)})
		}
	}
}

func (p *planner) finish(e *entry, state State, message string) {
	record := e.Status.Record
	if e.holding != nil && !record.admits() {
		record = p.recordOf(e.holding)
	}
	e.tell(&p.plan.Ends, Status{State: state, Reason: Reason(state), Message: message, Record: record})
}

// givesUpUnseen reports whether the item ends or leaves with no reservation in
// view. A namesake or an older revision may have one that a cache lacks.
func (e *entry) givesUpUnseen() bool {
	return e.holding == nil && e.Status.State != StateAdmitted &&
		(e.superseded() || e.standing.end != nil || e.standing.mark().after(lastMark(e.Status.Applied)))
}

// leaves reports whether a Defer or Reassign has come since the item's reservation.
func (e *entry) leaves() bool {
	return e.holding != nil && e.standing.mark().after(e.holding.After)
}

// home returns the scope that an item belongs in: that of a reservation that
// still stands, or else that of its last Reassign, or else that to which an
// older revision was reassigned.
func (p *planner) home(e *entry) string {
	if e.holding != nil && !e.leaves() {
		return p.scope.Name
	}
	if other, ok := p.scope.Elsewhere[e.Name]; ok && other.For(e.Item) && !e.standing.mark().after(other.After) {
		return other.Window.Scope
	}
	if e.standing.move != nil {
		return e.standing.move.ToScope
	}
	older := p.scope.Moved[e.Keys.Subject]
	if older != nil && e.Origin == p.scope.Name && !e.promised() && older.Status.Order.Compare(e.Status.Order) < 0 {
		return older.Status.Scope
	}
	return e.Status.Scope
}

// rival returns a reservation under the item's name that was made for another spec.
func (p *planner) rival(e *entry) *Reservation {
	if h := p.holdings[e.Name]; h != nil && h != e.holding {
		return h.Reservation
	}
	if other, ok := p.scope.Elsewhere[e.Name]; ok && !other.For(e.Item) {
		return other.Reservation
	}
	return nil
}

func (p *planner) conflicts(e *entry) bool {
	return e.holding == nil && e.Status.State != StateAdmitted && p.rival(e) != nil
}

func (p *planner) tellConflict(e *entry) {
	e.open = false
	if message := ConflictMessage(p.rival(e)); e.Status.Message != message {
		e.tell(&p.plan.Holds, Status{State: StateConflict, Reason: IdentityConflict, Message: message})
	}
}
