package admission

import "maps"

// MaxReservations is the size past which nothing at all takes a ledger.
const MaxReservations = 2000

// Ledger is what one window has promised to reviewers.
type Ledger struct {
	OpenedAt int64 // 0 until opened
	Seal     *Seal
	Version  int64
	Consumed int64
	// ConsumedBy is the part of Consumed that had a class.
	ConsumedBy   map[string]int64
	Reservations []*Reservation
}

// Seal says which window took over, and when.
type Seal struct {
	By string
	At int64
}

// Reservation is the units promised to one item. It is never changed in place.
type Reservation struct {
	Ref
	Cost  int64
	Class string
	Keys  Keys // UID is set only with a Receipt

	// Version and Since say when it was first accepted, and From where, if it was carried.
	Version, Since int64
	From           string

	Replaces string
	After    Mark
	Override bool
	Orphan   bool
	// Carrying is true if a write that adds it to a later window may be on its way.
	Carrying bool
	// Receipt is the record that the item has yet to be told.
	Receipt *Record
}

// Used returns the reservations' costs plus the consumed units.
func (l *Ledger) Used() int64 {
	used := l.Consumed
	for _, r := range l.Reservations {
		used += r.Cost
	}
	return used
}

// UsedBy returns the part of Used that has a class.
func (l *Ledger) UsedBy() map[string]int64 {
	used := map[string]int64{}
	maps.Copy(used, l.ConsumedBy)
	for _, r := range l.Reservations {
		if r.Class != "" {
			used[r.Class] += r.Cost
		}
	}
	return used
}

// For reports whether r was made for an item with this name and spec.
func (r *Reservation) For(item *Item) bool {
	if r.Keys.Spec == "" { // written by hand, with the required fields only
		return r.Ref == item.ref() && (r.Cost == item.Cost || item.Class != "")
	}
	return r.Item == item.Name && r.Keys.Spec == item.Keys.Spec
}

// Reservation returns the reservation that record, an admission of item, stands for.
func (item *Item) Reservation(record *Record, window string) *Reservation {
	r := &Reservation{
		Ref: item.ref(), Cost: record.Cost, Class: item.Class, Keys: item.Keys,
		Version: record.LedgerVersion, Since: record.At,
		After: lastMark(item.Status.Applied), Override: record.Reason == Overridden,
	}
	r.Keys.UID = ""
	if record.Window != window {
		r.From = record.Window
	}
	return r
}
