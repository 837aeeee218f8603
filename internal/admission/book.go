package admission

import (
	"cmp"
	"maps"
	"slices"
)

// A book is a plan's working copy of one window's ledger.
type book struct {
	window *Window
	Ledger
	changed bool
}

func openBook(w *Window) *book {
	b := &book{window: w, Ledger: w.Ledger}
	b.Reservations = slices.Clone(b.Reservations)
	return b
}

func (b *book) add(r *Reservation) {
	b.Reservations = append(b.Reservations, r)
	b.Version++
	b.changed = true
}

func (b *book) remove(r *Reservation) {
	i := slices.Index(b.Reservations, r)
	b.Reservations = slices.Delete(b.Reservations, i, i+1)
	b.Version++
	b.changed = true
}

func (b *book) consume(r *Reservation) {
	b.Consumed += r.Cost
	if r.Class != "" {
		by := map[string]int64{}
		maps.Copy(by, b.ConsumedBy)
		by[r.Class] += r.Cost
		b.ConsumedBy = by
	}
}

func (b *book) full() bool { return len(b.Reservations) >= MaxReservations }

// A holding is a reservation, the book that has it, and its item unless that is gone.
type holding struct {
	*Reservation
	book  *book
	entry *entry
	// pinned keeps the reservation until an earlier step has been written.
	pinned bool
}

// firstWindow returns the window that first accepted the reservation.
func (h *holding) firstWindow() string { return cmp.Or(h.From, h.book.window.Name) }

// madeBy reports whether record is the admission that made this reservation.
func (h *holding) madeBy(record *Record) bool {
	return record.admits() && record.Window == h.firstWindow() && record.LedgerVersion == h.Version
}

// change replaces the reservation in its book with a changed copy.
func (h *holding) change(change func(*Reservation)) {
	changed := *h.Reservation
	change(&changed)
	h.book.Reservations[slices.Index(h.book.Reservations, h.Reservation)] = &changed
	h.Reservation = &changed
}

func (p *planner) reserve(e *entry, r *Reservation) {
	p.current.add(r)
	e.holding = &holding{Reservation: r, book: p.current, entry: e}
	p.holdings[e.Name] = e.holding
}

func (p *planner) drop(h *holding) {
	h.book.remove(h.Reservation)
	delete(p.holdings, h.Item)
	if h.entry != nil {
		h.entry.holding = nil
	}
}
