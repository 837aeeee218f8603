package admission

// Facts is all that the checks look at for one item. After a decision, Reason
// and WouldHold have the answer.
type Facts struct {
	Record

	Lost       bool // a window of the scope has lost its ledger
	Mismatched bool // the nearest snapshot names another scope or window
	Sealed     bool
	Unresolved bool // another window still has reservations

	UnknownClass   bool
	ClassForbidden bool
	Deferred       bool
	Saved          bool // the free units are saved for older work
	Override       bool
}

// A waiver lets an item pass some checks.
type waiver uint8

const (
	byOverride waiver = 1 << iota
	byObserve
	byFreeRevision // a revision that costs no more than the one it replaces

	byNothing waiver = 0
	byAny            = byOverride | byObserve | byFreeRevision
)

// A check is one reason to hold new work.
type check struct {
	reason   Reason
	holds    func(*Facts) bool
	waivedBy waiver
	who      string // can change it
}

// checks is the rule: new work is held for the first that applies.
var checks = [...]check{
	{NoWindow, noWindow, byNothing, "window owner"},
	{LedgerLost, ledgerLost, byNothing, "platform team"},
	{ScopeMismatch, scopeMismatch, byAny, "capacity owner"},
	{WindowClosed, windowClosed, byNothing, "window owner"},
	{Paused, paused, byAny, "window owner"},
	{UnresolvedPredecessor, unresolvedPredecessor, byAny, "window owner"},
	{NoSnapshot, noSnapshot, byAny, "capacity owner"},
	{InvalidSnapshotTime, invalidSnapshotTime, byAny, "capacity owner"},
	{StaleSnapshot, staleSnapshot, byAny, "capacity owner"},
	{VersionConflict, versionConflict, byAny, "capacity owner"},
	{UnknownClass, unknownClass, byOverride | byObserve, "submitter"},
	{ClassNotAllowed, classNotAllowed, byOverride | byObserve, "submitter"},
	{Deferred, deferred, byOverride, "whoever deferred it"},
	{QueueFull, queueFull, byAny, "queue owner"},
	{BudgetExhausted, budgetExhausted, byAny, "reviewers, capacity owner"},
	{CapacityReserved, capacityReserved, byAny, "window owner"},
	{SubmitterLimit, submitterLimit, byAny, "submitter"},
}

func noWindow(f *Facts) bool              { return f.Window == "" }
func ledgerLost(f *Facts) bool            { return f.Lost }
func scopeMismatch(f *Facts) bool         { return f.Mismatched }
func windowClosed(f *Facts) bool          { return f.At < f.Start || f.At >= f.End || f.Sealed }
func paused(f *Facts) bool                { return f.Mode == ModePaused }
func unresolvedPredecessor(f *Facts) bool { return f.Unresolved }
func noSnapshot(f *Facts) bool            { return f.Snapshot == "" }
func invalidSnapshotTime(f *Facts) bool   { return f.CapturedAt < f.Start || f.CapturedAt > f.At }
func staleSnapshot(f *Facts) bool         { return f.At-f.CapturedAt > f.MaxSnapshotAge }
func versionConflict(f *Facts) bool       { return f.Pin.Set && f.Pin.Version != f.LedgerVersion }
func unknownClass(f *Facts) bool          { return f.UnknownClass }
func classNotAllowed(f *Facts) bool       { return f.ClassForbidden }
func deferred(f *Facts) bool              { return f.Deferred }
func queueFull(f *Facts) bool             { return f.Slots >= f.QueueLimit }
func budgetExhausted(f *Facts) bool       { return f.Used+f.Cost > f.Capacity || f.Saved }
func capacityReserved(f *Facts) bool      { return f.Used+f.Cost+f.SetAside > f.Capacity }
func submitterLimit(f *Facts) bool {
	return f.SubmitterLimit > 0 && f.SubmitterUsed+f.Cost > f.SubmitterLimit
}

// decide sets Reason and WouldHold.
func (f *Facts) decide() {
	hold := f.firstHold(f.ordinaryWaiver())
	f.Reason, f.WouldHold = hold, ""
	if bypass := f.bypass(); bypass != byNothing && hold != "" {
		f.Reason = f.firstHold(bypass)
		if f.Reason == "" && f.Slots >= MaxReservations {
			f.Reason = QueueFull
		}
		if f.Reason != hold {
			f.WouldHold = hold
		}
	}
	switch {
	case f.Reason != "":
	case f.Override:
		f.Reason = Overridden
	default:
		f.Reason = Reserved
	}
}

func (f *Facts) firstHold(waived waiver) Reason {
	for i := range checks {
		if c := &checks[i]; c.waivedBy&waived == 0 && c.holds(f) {
			return c.reason
		}
	}
	return ""
}

func (f *Facts) ordinaryWaiver() waiver {
	if f.ReplacedCost > 0 && f.Cost <= f.ReplacedCost {
		return byFreeRevision
	}
	return byNothing
}

func (f *Facts) bypass() waiver {
	switch {
	case f.Override:
		return byOverride
	case f.Mode == ModeObserve:
		return byObserve
	}
	return byNothing
}

// snapshotProblem returns why the snapshot cannot be relied on, or "".
func (f *Facts) snapshotProblem() Reason {
	for _, c := range checks {
		switch c.reason {
		case ScopeMismatch, NoSnapshot, InvalidSnapshotTime, StaleSnapshot, VersionConflict:
			if c.holds(f) {
				return c.reason
			}
		}
	}
	return ""
}

// CheckResult is the answer of one check.
type CheckResult struct {
	Reason Reason
	Holds  bool
	// Waived is true if the item may pass this check whatever it says.
	Waived bool
}

// Checks returns the answer of every check, in order. Those after a missing
// window or snapshot have no figures to go on.
func (f *Facts) Checks() []CheckResult {
	waived := f.ordinaryWaiver() | f.bypass()
	results := make([]CheckResult, len(checks))
	for i, c := range checks {
		results[i] = CheckResult{c.reason, c.holds(f), c.waivedBy&waived != 0}
	}
	return results
}

// Who returns the role that can lift a hold, or "" if r is no hold reason.
func (r Reason) Who() string {
	for _, c := range checks {
		if c.reason == r {
			return c.who
		}
	}
	return ""
}
