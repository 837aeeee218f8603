package admission

// release removes the reservations of work that already says it has finished or
// left, and flags those whose item is gone.
func (p *planner) release() {
	if p.lost != nil {
		return
	}
	enders := p.endedRevisions()
	p.eachHolding(func(h *holding) {
		var over, completed bool
		if h.entry == nil {
			over, completed = p.orphanIsOver(h, enders[h.Ref])
		} else {
			over, completed = p.itemIsOver(h, enders[h.Ref])
		}
		if !over || h.pinned || completed && h.Carrying {
			p.flagOrphan(h)
			return
		}
		// A cache may not have seen the item yet, or may show its namesake.
		if h.entry == nil || h.entry.Status.State.Final() && !h.madeBy(h.entry.Status.Record) {
			p.plan.Confirm.Items = append(p.plan.Confirm.Items, h.Item)
		}
		if completed && h.book.window.Consume {
			h.book.consume(h.Reservation)
		}
		p.drop(h)
	})
}

// endedRevisions finds the revisions that were completed or cancelled while
// they waited to replace another, by the revision that they end.
func (p *planner) endedRevisions() map[Ref]*entry {
	enders := map[Ref]*entry{}
	for i := range p.entries {
		if e := &p.entries[i]; e.standing.end != nil && e.Status.State.Final() && !e.Status.Record.admits() {
			enders[e.Status.Replaces] = e
		}
	}
	return enders
}

// GivesUp reports whether an item with this status has finished with its reservation, or left it.
func (s *Status) GivesUp(r *Reservation) bool {
	return s.State.Final() || lastMark(s.Applied).after(r.After)
}

func (p *planner) itemIsOver(h *holding, ender *entry) (over, completed bool) {
	status := &h.entry.Status
	switch {
	case !status.State.Final():
		return status.GivesUp(h.Reservation), false
	case status.Record.admits() && !h.madeBy(status.Record):
		// An operator with a stale view reserved again. The review was counted already.
		return true, false
	}
	return true, status.State == StateCompleted ||
		status.State == StateSuperseded && ender != nil && ender.Status.State == StateCompleted
}

func (p *planner) orphanIsOver(h *holding, ender *entry) (over, completed bool) {
	if ender != nil {
		return true, ender.Status.State == StateCompleted
	}
	// With no item to tell, the transition's own status must say so first.
	t := p.orphanEnd(h)
	return t != nil && t.Effect.Settled(), t != nil && t.Action == Complete
}

// orphanEnd returns the transition that ends an orphan, or nil.
func (p *planner) orphanEnd(h *holding) *Transition {
	s := standingOf(&Item{Revision: h.Revision, Origin: p.scope.Name}, p.scope.Transitions[h.Item])
	switch {
	case s.end != nil:
		return s.end
	case s.mark().after(h.After):
		return s.leaving()
	}
	return nil
}

func (p *planner) flagOrphan(h *holding) {
	orphan := h.entry == nil
	if h.Orphan == orphan {
		return
	}
	h.change(func(r *Reservation) { r.Orphan = orphan })
	h.book.changed = true
	p.plan.Confirm.Items = append(p.plan.Confirm.Items, h.Item)
}
