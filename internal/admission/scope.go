package admission

// Scope is all that bears on the decisions of one scope. The rules never change it.
type Scope struct {
	Name    string
	Windows []*Window
	// Snapshots name this scope or one of its windows.
	Snapshots []*Snapshot
	// Items are the scope's unfinished items, and any other that a reservation
	// or an unsettled transition names or that shares a subject with these.
	Items []*Item
	// Transitions are those of Items and of orphans, by item name, oldest first.
	Transitions map[string][]*Transition
	// Unsettled are the transitions for which this scope still owes an outcome.
	Unsettled []*Transition
	// Elsewhere are other scopes' reservations under the names of Items.
	Elsewhere map[string]Located
	// Moved are unfinished revisions that were submitted here and are now in
	// another scope, by subject.
	Moved map[string]*Item
}

// Located is a reservation and where it is.
type Located struct {
	*Reservation
	Window *Window
}

// Mode says what a window does with new work.
type Mode string

// Modes.
const (
	ModeEnforce Mode = "Enforce"
	ModePaused  Mode = "Paused"
	ModeObserve Mode = "Observe"
)

// Window is one planning period, its limits and its ledger.
type Window struct {
	Name, Scope string
	Order       Order
	Generation  int64
	Start, End  int64

	QueueLimit     int64
	MaxSnapshotAge int64
	Mode           Mode
	Consume        bool // completed work keeps its units
	ManualRollover bool
	OvertakeFor    int64
	WaitingRoom    int64
	Owner          string
	SubmitterLimit int64 // 0 is none
	MappingVersion string
	Classes        []Class

	// Marked is true once the window carries the annotation that outlives its status.
	Marked bool
	// PushingBack is true if the window last asked producers to stop.
	PushingBack bool
	// Overrides is what it last reported.
	Overrides []OverrideUse
	Ledger    Ledger

	Source
}

// Source is the object that a value was made from.
type Source struct {
	// Object is only handed back.
	Object any
	// StoredAt is when this cluster got it. Restored is true if a backup tool said that it was by a restore.
	StoredAt int64
	Restored bool
}

// Contains reports whether t is in [Start, End).
func (w *Window) Contains(t int64) bool { return w.Start <= t && t < w.End }

// Lost reports whether the window was restored without its status.
func (w *Window) Lost() bool { return w.Marked && w.Ledger.OpenedAt == 0 }

// Class is one row of a window's class table.
type Class struct {
	Name          string
	Cost          int64
	Priority      int32
	ReservedUnits int64
	Submitters    []string // none means everyone
}

// Snapshot is an observation of one window's total capacity.
type Snapshot struct {
	Name, Scope, Window string
	Capacity            int64
	CapturedAt          int64
	Owner               string
	Pin                 Pin
	Derived             bool // from a roster, not observed by a person
	// Reason and Message are what it was last told, or "" if it was edited since.
	Reason  Reason
	Message string

	Source
}

// Pin ties a snapshot to one ledger version, if Set.
type Pin struct {
	Set     bool
	Version int64
}

// State is where an item stands; "" until it has been told.
type State string

// States.
const (
	StateHold       State = "HOLD"
	StateAdmitted   State = "ADMITTED"
	StateConflict   State = "CONFLICT"
	StateCompleted  State = "COMPLETED"
	StateCancelled  State = "CANCELLED"
	StateSuperseded State = "SUPERSEDED"
)

// Final reports whether nothing can follow s.
func (s State) Final() bool {
	return s == StateCompleted || s == StateCancelled || s == StateSuperseded
}

// Item is one request for review.
type Item struct {
	Name, Revision string
	Origin         string // the scope in its spec
	Cost           int64  // 0 leaves it to the class
	Class          string
	Submitter      string
	Keys           Keys
	// Status is what it was last told. Scope and Order are set even before that.
	Status Status

	Source
}

// Keys are the fingerprints that stand for an item in a ledger.
type Keys struct {
	UID, Spec string
	Submitter string // "" if it names none
	Subject   string // of submitter and subject; "" if it has no subject
}

// Status is what an item is told.
type Status struct {
	Scope   string
	State   State
	Reason  Reason
	Message string
	Record  *Record
	Lineage
	// Applied is the item's own copy of the transitions in force, oldest first.
	Applied []*Transition
}

// Lineage places an item in the line and among the revisions of its subject.
type Lineage struct {
	Order        Order
	Place        Order // Order, or that of an older revision
	Replaces     Ref
	ReworkOf     string
	SupersededBy string
}

// Ref names one revision.
type Ref struct{ Item, Revision string }

// Action is what a transition does.
type Action string

// Actions.
const (
	Complete  Action = "Complete"
	Cancel    Action = "Cancel"
	Defer     Action = "Defer"
	Reassign  Action = "Reassign"
	Override  Action = "Override"
	CarryOver Action = "CarryOver"
)

// Effect says whether a transition took effect; "" until it has been told.
type Effect string

// Effects.
const (
	Applied Effect = "APPLIED"
	Ignored Effect = "IGNORED"
	Waiting Effect = "WAITING"
	Refused Effect = "REFUSED"
)

// Settled reports whether nothing can follow e.
func (e Effect) Settled() bool { return e == Applied || e == Ignored }

// Transition is a decision about one item.
type Transition struct {
	Name string
	Key  string // the same for a transition that was created again
	Ref
	Action  Action
	Actor   string
	Until   int64
	ToScope string
	Order   Order

	// Effect and Reason are what it was last told.
	Effect Effect
	Reason Reason
	// Replaced is the item's record from before it.
	Replaced *Record

	Source
}
