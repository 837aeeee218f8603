package admission

import "slices"

// rollOver makes the current window the scope's only live ledger. Each step is a
// plan of its own: seal the others and open this one, then carry their
// reservations in. The plan after that drops the copies left behind.
func (p *planner) rollOver() {
	if !p.writable() {
		return
	}
	othersSealed, opened := p.sealOthers(), p.open()
	if othersSealed || opened || p.carry() {
		p.preparing, p.plan.Again, p.plan.Confirm.Windows = true, true, true
	}
}

// sealOthers fences off operators that still take an earlier window for current.
func (p *planner) sealOthers() (changed bool) {
	successor := p.current.window.Name
	for _, b := range p.books {
		// A seal from after a window's end is good for ever.
		needsSeal := b.Seal == nil || b.Seal.By != successor && b.Seal.At < b.window.End
		if b != p.current && b.window.Start <= p.now && needsSeal {
			b.Seal, b.changed, changed = &Seal{By: successor, At: p.now}, true, true
		}
	}
	return changed
}

func (p *planner) open() (changed bool) {
	b := p.current
	if b.OpenedAt == 0 {
		b.OpenedAt, b.changed, changed = p.now, true, true
	}
	if b.Seal != nil { // its successor has ended or is gone
		b.Seal, b.changed, changed = nil, true, true
		p.eachHolding(func(h *holding) {
			if h.book == b && h.Carrying {
				h.change(func(r *Reservation) { r.Carrying = false })
			}
		})
	}
	return changed || !b.window.Marked
}

// carry copies reservations into the current window, even over capacity.
func (p *planner) carry() (changed bool) {
	p.eachHolding(func(h *holding) {
		if h.book == p.current || h.pinned || p.current.full() || p.current.window.ManualRollover && !h.Carrying && !p.askedToCarry(h) {
			return
		}
		carried := *h.Reservation
		carried.From, carried.Carrying = h.firstWindow(), false
		// This is written first. Otherwise another operator could consume it here
		// while the copy is on its way, and the copy would be consumed too.
		if h.book.window.Consume && !h.Carrying {
			h.change(func(r *Reservation) { r.Carrying = true })
			h.book.changed = true
		}
		p.current.add(&carried)
		h.Reservation, h.book, changed = &carried, p.current, true
	})
	return changed
}

func (p *planner) askedToCarry(h *holding) bool {
	return slices.ContainsFunc(p.scope.Transitions[h.Item], func(t *Transition) bool {
		return t.Action == CarryOver && t.Revision == h.Revision && !t.Effect.Settled() && p.carryTarget(t) == p.current.window
	})
}

// carryTarget returns the window that was current when a CarryOver was created, or nil.
func (p *planner) carryTarget(t *Transition) *Window {
	existed := slices.DeleteFunc(slices.Clone(p.scope.Windows), func(w *Window) bool { return w.Order.Created > t.Order.Created })
	return CurrentWindow(existed, t.Order.Created)
}

// predecessor returns another window that still has reservations, or nil.
func (p *planner) predecessor() *Window {
	for _, b := range p.books {
		if b != p.current && len(b.Reservations) > 0 {
			return b.window
		}
	}
	return nil
}
