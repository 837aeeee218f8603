package admission

import (
	"math"
	"slices"
)

// Request is one item's turn at a Budget.
type Request struct {
	Name      string
	Cost      int64
	Class     string
	Submitter string
	// SubmitterKey stands for Submitter in reservations.
	SubmitterKey string
	// Since is when it joined the line.
	Since    int64
	Deferred bool
	Override bool
	// Replaces is the reservation in this budget that it would take over.
	Replaces *Reservation
}

// Budget decides a line against one window, one request at a time and without
// allocating. Requests must come in line order, because an item that has waited
// long enough has the free units saved for it.
type Budget struct {
	window *Window
	facts  Facts

	total       usage
	byClass     []usage // parallel to window.Classes
	bySubmitter map[string]int64
	slots       int64

	saving   bool
	savedFor string
	savesAt  int64 // when saving would start for an item that is now too young
	everFits bool  // of the last request
}

// usage is units in use. The stuck ones stay in use when all live work has finished.
type usage struct{ used, stuck int64 }

func (u *usage) add(units int64, stuck bool) {
	u.used += units
	if stuck {
		u.stuck += units
	}
}

// NewBudget returns the budget of a window's ledger under the snapshot that was
// chosen for it. Either may be nil.
func NewBudget(w *Window, snapshot *Snapshot, now int64) *Budget {
	if w == nil {
		w = &Window{}
	}
	return newBudget(w, &w.Ledger, snapshot, now)
}

func newBudget(w *Window, ledger *Ledger, snapshot *Snapshot, now int64) *Budget {
	b := &Budget{window: w, facts: windowFacts(w, snapshot, now), byClass: make([]usage, len(w.Classes))}
	if w.SubmitterLimit > 0 {
		b.bySubmitter = map[string]int64{}
	}
	b.total.add(ledger.Consumed, true)
	for i, class := range w.Classes {
		b.byClass[i].add(ledger.ConsumedBy[class.Name], true)
	}
	for _, r := range ledger.Reservations {
		b.count(r, +1)
	}
	b.facts.LedgerVersion = ledger.Version
	b.startPass()
	return b
}

func windowFacts(w *Window, s *Snapshot, now int64) Facts {
	var f Facts
	f.Basis = Basis{
		At: now, Window: w.Name, WindowGeneration: w.Generation, Start: w.Start, End: w.End,
		Mode: w.Mode, QueueLimit: w.QueueLimit, MaxSnapshotAge: w.MaxSnapshotAge,
		SubmitterLimit: w.SubmitterLimit, MappingVersion: w.MappingVersion,
	}
	switch {
	case s == nil:
	case !s.Describes(w):
		f.Mismatched = true
	default:
		f.Snapshot, f.Capacity, f.CapturedAt, f.Pin = s.Name, s.Capacity, s.CapturedAt, s.Pin
	}
	return f
}

// Restart begins a new pass over the line from plain totals. It is for callers
// that keep no ledger, and so have no classes, submitter limit or orphans.
func (b *Budget) Restart(now, reserved, consumed, slots int64) {
	b.facts.At, b.slots, b.total = now, slots, usage{}
	b.total.add(reserved, b.window.Consume)
	b.total.add(consumed, true)
	b.startPass()
}

func (b *Budget) startPass() {
	b.saving, b.savedFor, b.savesAt = false, "", math.MaxInt64
}

// Saving reports whether this pass has begun to save the free units for an item.
func (b *Budget) Saving() bool { return b.saving }

// Decide answers one request, and counts it if it is admitted. The facts are
// valid until the next call.
func (b *Budget) Decide(r *Request) *Facts {
	f := &b.facts
	if f.Reason.Admits() {
		f.LedgerVersion += f.versionSteps()
	}
	f.ReplacedCost = 0
	if r.Replaces != nil {
		f.ReplacedCost = r.Replaces.Cost
		b.count(r.Replaces, -1)
	}
	b.gather(r)
	f.decide()
	if f.Reason.Admits() {
		b.count(&Reservation{Cost: f.Cost, Class: r.Class, Keys: Keys{Submitter: r.SubmitterKey}}, +1)
		return f
	}
	b.considerSaving(r)
	if r.Replaces != nil {
		b.count(r.Replaces, +1)
	}
	return f
}

// gather fills in the facts that depend on the request.
func (b *Budget) gather(r *Request) {
	f := &b.facts
	f.Cost, f.Used, f.Slots = max(r.Cost, 1), b.total.used, b.slots
	f.SubmitterUsed = b.bySubmitter[r.SubmitterKey]
	f.Deferred, f.Override, f.Saved = r.Deferred, r.Override, b.saving
	f.UnknownClass, f.ClassForbidden, f.SetAside = r.Class != "", false, 0

	var setAsideForGood int64
	for i := range b.window.Classes {
		class := &b.window.Classes[i]
		unused := max(class.ReservedUnits-b.byClass[i].used, 0)
		if class.Name != r.Class {
			f.SetAside += unused
			setAsideForGood += max(class.ReservedUnits-b.byClass[i].stuck, 0)
			continue
		}
		f.Cost = max(f.Cost, class.Cost)
		f.UnknownClass = false
		f.ClassForbidden = len(class.Submitters) > 0 && !slices.Contains(class.Submitters, r.Submitter)
		// A class's own units are of no use to the item that the rest is saved for.
		f.Saved = f.Saved && f.Cost > unused
	}
	b.everFits = b.total.stuck+f.Cost+setAsideForGood <= f.Capacity
}

// considerSaving saves the free units for a held request that lacks units, has
// no reason of its own to wait, and would fit once live work had finished.
func (b *Budget) considerSaving(r *Request) {
	f := &b.facts
	waitsForRoom := f.Reason == BudgetExhausted || f.Reason == CapacityReserved || f.Reason == QueueFull
	if b.saving || !waitsForRoom || !capacityReserved(f) || !b.everFits || submitterLimit(f) {
		return
	}
	from := r.Since + b.window.OvertakeFor
	if from > f.At && b.window.OvertakeFor > 0 {
		b.savesAt = min(b.savesAt, from)
		return
	}
	b.saving, b.savedFor = true, r.Name
}

// count adds a reservation to the totals, or with sign -1 takes it out.
func (b *Budget) count(r *Reservation, sign int64) {
	units, stuck := sign*r.Cost, r.Orphan || b.window.Consume
	b.slots += sign
	b.total.add(units, stuck)
	if i := b.window.classIndex(r.Class); i >= 0 {
		b.byClass[i].add(units, stuck)
	}
	if b.bySubmitter != nil {
		b.bySubmitter[r.Keys.Submitter] += units
	}
}
