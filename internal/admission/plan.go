package admission

// Plan is the writes that bring a scope up to date, in the order of its fields.
// Each write must be conditional on the version that was read.
type Plan struct {
	// Ends and OrphanEnds tell of work that has finished or left. Its units are
	// given back only by a plan that has read this, so write them and decide again.
	Ends       []Tell
	OrphanEnds []Outcome

	// Confirm must be found unchanged by a live read before what follows.
	Confirm Confirm

	// Windows has every window, the current one last. Write those whose ledger
	// has changed first, in order, and stop at the first failure.
	Windows []WindowReport

	// Admissions may be told once the ledgers are written.
	Admissions []Tell

	// The rest only informs, and can wait behind more urgent plans.
	Holds     []Tell
	Outcomes  []Outcome
	Snapshots []SnapshotReport

	// Again is true if the plan is a step that another must follow at once.
	Again bool
	// WakeAt is when time alone could change the plan, or 0.
	WakeAt int64
	// Line is the held items in order.
	Line []Waiter

	// next is the answer to one more item of one unit, behind the line.
	next Reason
}

// Tell is a new status for an item.
type Tell struct {
	Item   *Item
	Status Status
}

// Confirm names what a plan must not take from a cache. Read it in this order.
// Ends wait for the first two, so that each tells of the right reservation.
type Confirm struct {
	Windows bool
	Items   []string
	// SnapshotsOf is a window's name, or "".
	SnapshotsOf string
}

// Waiter is one held item.
type Waiter struct {
	Item    *Item
	Reason  Reason
	Message string
	Cost    int64
	// Since is when it, or the revision whose place it took, joined the line.
	Since int64
}

// Current returns the report on the scope's current window, or nil if it has none.
func (p *Plan) Current() *WindowReport {
	if len(p.Windows) == 0 {
		return nil
	}
	return &p.Windows[len(p.Windows)-1]
}

// Binding returns the limit that binds: why the first item without a reason of
// its own is held, or else why one more unit would be. It is "" if there is room.
func (p *Plan) Binding() Reason {
	for _, waiter := range p.Line {
		switch waiter.Reason {
		case UnknownClass, ClassNotAllowed, Deferred, SubmitterLimit:
		default:
			return waiter.Reason
		}
	}
	if p.next.Admits() || p.next == SubmitterLimit {
		return ""
	}
	return p.next
}

// Decide plans one scope at one instant. During a restore the plan is to wait.
func Decide(scope *Scope, now int64) *Plan {
	if end := scope.RestoreEnds; now < end {
		return &Plan{WakeAt: end}
	}
	return newPlanner(scope, now).decide()
}

// Explain returns the facts on which Decide holds or admits one item, or nil if
// the item is not in the line.
func Explain(scope *Scope, now int64, item string) *Facts {
	p := newPlanner(scope, now)
	p.explain = item
	p.decide()
	return p.explained
}

// A planner is the state of one call of Decide.
type planner struct {
	scope *Scope
	now   int64
	plan  *Plan

	books    []*book // the current window's is last
	current  *book   // nil if the scope has no window
	lost     *Window // while there is one, no ledger changes
	holdings map[string]*holding
	replaced map[string]*holding // by this plan
	entries  []entry

	// preparing is true if the current window cannot take new work until this
	// plan has been written.
	preparing bool
	savedFor  string
	// chosen reports on each window's snapshot, if it has one, by window name.
	chosen map[string]SnapshotReport

	explain   string
	explained *Facts
}

func newPlanner(scope *Scope, now int64) *planner {
	return &planner{scope: scope, now: now, plan: &Plan{}, replaced: map[string]*holding{}}
}

func (p *planner) decide() *Plan {
	// 1. Read: match reservations, items and transitions.
	p.readLedgers()
	p.readItems()

	// 2. Give back the units of work that already says it has left.
	p.release()

	// 3. Find the work that has to be told so.
	p.relateRevisions()
	p.endItems()

	// 4. Make the current window hold all that was ever promised.
	p.rollOver()
	p.putBack()

	// 5. Decide for the line.
	p.answerReserved()
	p.admit()

	// 6. Report.
	p.reportTransitions()
	p.reportWindows()
	p.reportSnapshots()
	return p.plan
}

// writable reports whether the current window may take additions.
func (p *planner) writable() bool {
	return p.current != nil && p.lost == nil &&
		p.current.window.Contains(p.now) && !sealed(p.current.window, p.scope.Windows, p.now)
}

func (p *planner) wakeAt(t int64) {
	if t > p.now && (p.plan.WakeAt == 0 || t < p.plan.WakeAt) {
		p.plan.WakeAt = t
	}
}
