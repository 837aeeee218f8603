package admission

// putBack reserves again for items that say ADMITTED and are in no ledger. They
// were promised, so they come before new work and even over capacity.
func (p *planner) putBack() {
	repaired := false
	for i := range p.entries {
		e := &p.entries[i]
		if !e.open || e.holding != nil || !e.promised() {
			continue
		}
		e.open = false
		if !p.writable() || p.preparing || p.current.full() || p.holdings[e.Name] != nil {
			continue
		}
		p.reserve(e, e.Reservation(e.Status.Record, p.current.window.Name))
		p.plan.Confirm.Windows = true
		p.plan.Confirm.Items = append(p.plan.Confirm.Items, e.Name)
		repaired = true
	}
	if repaired {
		// Their newer revisions must be decided against these reservations.
		p.preparing, p.plan.Again = true, true
	}
}

// promised reports whether the item says ADMITTED, with no Defer or Reassign since.
func (e *entry) promised() bool {
	return e.Status.State == StateAdmitted && e.Status.Record != nil && !e.standing.mark().after(lastMark(e.Status.Applied))
}
