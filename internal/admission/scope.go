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
	// OtherWindows are the windows of those scopes, by scope.
	OtherWindows map[string][]*Window
	// Moved are unfinished revisions that were submitted here and are now in
	// another scope, by subject.
	Moved map[string]*Item
	// RestoreEnds is the latest of its namespace's objects'. Nothing is decided before it.
	RestoreEnds int64
}

// Located is a reservation and where it is.
type Located struct {
	*Reservation
	Window *Window
}

// Source is the object that a value was made from.
type Source struct {
	// Object is only handed back.
	Object any
	// StoredAt is when this cluster got it. Restored is true if a backup tool said that it was by a restore.
	StoredAt int64
	Restored bool
}
