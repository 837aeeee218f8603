package admission

// Reason is a machine-readable cause, spelled as users see it.
type Reason string

// Reasons to hold new work, in the order in which they are checked.
const (
	NoWindow              Reason = "NO_WINDOW"
	LedgerLost            Reason = "LEDGER_LOST"
	ScopeMismatch         Reason = "SCOPE_MISMATCH"
	WindowClosed          Reason = "WINDOW_CLOSED"
	Paused                Reason = "PAUSED"
	UnresolvedPredecessor Reason = "UNRESOLVED_PREDECESSOR"
	NoSnapshot            Reason = "NO_SNAPSHOT"
	InvalidSnapshotTime   Reason = "INVALID_SNAPSHOT_TIME"
	StaleSnapshot         Reason = "STALE_SNAPSHOT"
	VersionConflict       Reason = "VERSION_CONFLICT"
	UnknownClass          Reason = "UNKNOWN_CLASS"
	ClassNotAllowed       Reason = "CLASS_NOT_ALLOWED"
	Deferred              Reason = "DEFERRED"
	QueueFull             Reason = "QUEUE_FULL"
	BudgetExhausted       Reason = "REVIEW_BUDGET_EXHAUSTED"
	CapacityReserved      Reason = "CAPACITY_RESERVED"
	SubmitterLimit        Reason = "SUBMITTER_LIMIT"
)

// An item's other reasons. A finished item's reason is its state.
const (
	Reserved            Reason = "RESERVED"
	Overridden          Reason = "OVERRIDE"
	ExistingReservation Reason = "EXISTING_RESERVATION"
	IdentityConflict    Reason = "IDENTITY_CONFLICT"
	// Requeued lasts from giving up a place until the next decision.
	Requeued Reason = "REQUEUED"
)

// Reasons of windows and snapshots.
const (
	WindowOpen      Reason = "OPEN"
	WindowOverlap   Reason = "WINDOW_OVERLAP"
	NotCurrent      Reason = "NOT_CURRENT"
	Fresh           Reason = "FRESH"
	WithinLimits    Reason = "WITHIN_LIMITS"
	OverCapacity    Reason = "OVER_CAPACITY"
	OverQueueLimit  Reason = "OVER_QUEUE_LIMIT"
	RoomToWait      Reason = "ROOM_TO_WAIT"
	WaitingRoomFull Reason = "WAITING_ROOM_FULL"
	InUse           Reason = "IN_USE"
	Outranked       Reason = "OUTRANKED"
)

// Reasons of transitions.
const (
	TookEffect      Reason = "TOOK_EFFECT"
	UnknownItem     Reason = "UNKNOWN_ITEM"
	WrongRevision   Reason = "WRONG_REVISION"
	AlreadyFinished Reason = "ALREADY_FINISHED"
	NothingToDo     Reason = "NOTHING_TO_DO"
	TooLate         Reason = "TOO_LATE"
)

// Admits reports whether r is the reason of an admitted item.
func (r Reason) Admits() bool {
	return r == Reserved || r == Overridden || r == ExistingReservation
}
