package admission

// Basis is the window, limits and snapshot on which a decision was made.
type Basis struct {
	At               int64
	Window           string // "" if the scope has none
	WindowGeneration int64
	Start, End       int64
	Mode             Mode
	QueueLimit       int64
	MaxSnapshotAge   int64
	SubmitterLimit   int64
	MappingVersion   string

	Snapshot   string // "" if the window has none
	Capacity   int64
	CapturedAt int64
	Pin        Pin
}

// Record is the receipt of a decision. Its figures leave out the item itself,
// and the reservation that it would replace.
type Record struct {
	Basis
	Reason Reason
	// WouldHold is the hold that an Override or Observe passed over.
	WouldHold Reason
	// LedgerVersion is the version that an admission made, or that a hold read.
	LedgerVersion int64
	Cost          int64
	ReplacedCost  int64
	Used, Slots   int64
	SetAside      int64
	SubmitterUsed int64
}

func (r *Record) admits() bool { return r != nil && r.Reason.Admits() }

// Replay decides again from the record alone. What is no figure, such as a seal
// or a deferral, it takes from the recorded reasons. The record of an existing
// reservation made no decision, and is returned as it is.
func (r *Record) Replay() Facts {
	if r.Reason == ExistingReservation {
		return Facts{Record: *r}
	}
	was := func(reason Reason) bool { return r.Reason == reason || r.WouldHold == reason }
	f := Facts{
		Record:         *r,
		Lost:           was(LedgerLost),
		Mismatched:     was(ScopeMismatch),
		Sealed:         was(WindowClosed) && r.Start <= r.At && r.At < r.End,
		Unresolved:     was(UnresolvedPredecessor),
		UnknownClass:   was(UnknownClass),
		ClassForbidden: was(ClassNotAllowed),
		Deferred:       was(Deferred),
		Saved:          was(BudgetExhausted) && r.Used+r.Cost <= r.Capacity,
		Override:       r.Reason == Overridden || r.WouldHold != "" && r.Mode != ModeObserve,
	}
	if r.admits() {
		f.LedgerVersion -= r.versionSteps()
	}
	f.decide()
	return f
}

// versionSteps is how far an admission moves the ledger version.
func (r *Record) versionSteps() int64 {
	if r.ReplacedCost > 0 {
		return 2
	}
	return 1
}
