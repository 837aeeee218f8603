package admission

import "slices"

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

// Ends reports whether t is a Complete or a Cancel.
func (t *Transition) Ends() bool { return t.Action == Complete || t.Action == Cancel }

func (t *Transition) mark() Mark {
	if t == nil {
		return Mark{}
	}
	return Mark{t.Order, t.Key}
}

func (t *Transition) sameAs(other *Transition) bool { return t.Key == other.Key }

func copyIn(list []*Transition, t *Transition) *Transition {
	if i := slices.IndexFunc(list, t.sameAs); i >= 0 {
		return list[i]
	}
	return nil
}
