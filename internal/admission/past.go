package admission

import (
	"cmp"
	"slices"
)

// EverAdmitted reports whether an item has had a reservation, by its own record
// or by one that a transition replaced.
func EverAdmitted(scope *Scope, item *Item) bool {
	return item.Status.Record.admits() || slices.ContainsFunc(slices.Concat(item.Status.Applied, scope.Transitions[item.Name]),
		func(t *Transition) bool { return t.Revision == item.Revision && t.Replaced.admits() })
}

// Holder returns the window that held, at some time, the reservation that record
// made for an item: the one that accepted it, or the last that took it over. It
// returns nil if that window is gone. The second of a takeover counts as the
// successor's, so that a recovery may count too much there, never too little.
func Holder(scope *Scope, item string, record *Record, at int64) *Window {
	var holder *Window
	since := record.Start
	for _, w := range scope.Windows {
		if w.Name == record.Window {
			holder, since = w, w.Start
		}
	}
	for _, w := range scope.Windows {
		if w.Start <= since || w.End <= record.At || w.Ledger.OpenedAt == 0 && !w.Marked || tookOverAt(scope, w) > at {
			continue
		}
		carried := !w.ManualRollover || slices.ContainsFunc(scope.Transitions[item], func(t *Transition) bool {
			return t.Action == CarryOver && t.Effect == Applied && CurrentWindow(scope.Windows, t.Order.Created) == w
		})
		if carried {
			holder, since = w, w.Start
		}
	}
	return holder
}

// tookOverAt returns when a window opened, which is after its start if it was
// created late. A lost one has only its predecessor's seal to go by.
func tookOverAt(scope *Scope, w *Window) int64 {
	at := w.Ledger.OpenedAt
	for _, other := range scope.Windows {
		if seal := other.Ledger.Seal; at == 0 && seal != nil && seal.By == w.Name {
			at = seal.At
		}
	}
	return cmp.Or(at, max(w.Start, 1))
}
