package admission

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

// Ref names one revision.
type Ref struct{ Item, Revision string }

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

func (item *Item) ref() Ref { return Ref{item.Name, item.Revision} }
