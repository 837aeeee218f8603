package admission

import "cmp"

// answerReserved tells the items that have a reservation and do not know it,
// whatever the window and the snapshot say now.
func (p *planner) answerReserved() {
	for i := range p.entries {
		e := &p.entries[i]
		if !e.open || e.holding == nil || e.leaves() {
			continue
		}
		if e.open = false; e.Status.State != StateAdmitted {
			p.tellAdmitted(e, p.recordOf(e.holding))
			p.plan.Confirm.Windows = true
		}
	}
}

// recordOf returns the receipt that was kept for this very object, or else the
// record of an item that was created again.
func (p *planner) recordOf(h *holding) *Record {
	if h.Receipt != nil && h.Keys.UID == h.entry.Keys.UID {
		return h.Receipt
	}
	return &Record{
		Basis:  Basis{At: cmp.Or(h.Since, p.now), Window: h.firstWindow()},
		Reason: ExistingReservation, LedgerVersion: h.Version, Cost: h.Cost,
	}
}

func (p *planner) tellAdmitted(e *entry, record *Record) {
	e.tell(&p.plan.Admissions, Status{
		State: StateAdmitted, Reason: record.Reason, Message: admittedMessage(record, e.standing.override), Record: record,
	})
}

// dropToldReceipts slims a ledger that is being written anyway.
func (p *planner) dropToldReceipts(b *book) {
	for i, r := range b.Reservations {
		if r.Receipt == nil {
			continue
		}
		if h := p.holdings[r.Item]; r.Orphan || h.entry != nil && h.madeBy(h.entry.Status.Record) {
			slim := *r
			slim.Receipt, slim.Keys.UID = nil, ""
			b.Reservations[i] = &slim
		}
	}
}
