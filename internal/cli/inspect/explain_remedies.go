package inspect

import (
	"fmt"
	"slices"

	"github.com/reviewbudget/reviewbudget/internal/admission"
)

// A remedy is a command with which someone can lift a hold.
type remedy struct {
	Who     string `json:"who"`
	Command string `json:"command"`
}

// remediesFor returns the commands that answer the hold of the item at place in the line.
func remediesFor(settled admission.Settled, place int, f *admission.Facts, now int64) []remedy {
	scope, item := settled.Scope.Name, settled.Plan.Line[place].Item.Name
	var list []remedy
	add := func(who, format string, args ...any) {
		list = append(list, remedy{who, "kubectl " + fmt.Sprintf(format, args...)})
	}
	switch who := f.Reason.Who(); f.Reason {
	case admission.NoWindow, admission.WindowClosed:
		add(who, "review init %s --capacity UNITS", scope)
		return list
	case admission.LedgerLost:
		add(who, "review recover %s", scope)
		return list
	case admission.Paused:
		add(who, "review resume %s", scope)
	case admission.UnresolvedPredecessor:
		add(who, "review carry-over ITEM --justification TEXT")
	case admission.ScopeMismatch, admission.NoSnapshot, admission.InvalidSnapshotTime, admission.StaleSnapshot, admission.VersionConflict:
		add(who, "review capacity %s UNITS", scope)
	case admission.UnknownClass, admission.ClassNotAllowed:
		add("window owner", "edit reviewwindow %s", f.Window)
	case admission.Deferred:
		add(who, "review defer %s --for 0s --justification TEXT", item)
	case admission.QueueFull, admission.SubmitterLimit:
		if f.Slots > 0 {
			add("reviewers", "review complete ITEM --evidence URL")
		}
		add("window owner", "edit reviewwindow %s", f.Window)
	case admission.BudgetExhausted, admission.CapacityReserved:
		if f.Slots > 0 && f.Cost <= f.Capacity && !settled.Plan.Current().Window.Consume {
			add("reviewers", "review complete ITEM --evidence URL")
		}
		if capacity, ok := capacityFor(settled, place, f, now); ok {
			add("capacity owner", "review capacity %s %d", scope, capacity)
		}
	}
	add("window owner", "review override %s --justification TEXT", item)
	return list
}

// capacityFor finds a capacity at which the rules admit the item: one that fits
// it alone, or else it and all that are ahead of it. Another limit may bind first.
func capacityFor(settled admission.Settled, place int, f *admission.Facts, now int64) (int64, bool) {
	alone := f.Used + f.Cost + f.SetAside
	withAhead := alone
	for _, w := range settled.Plan.Line[:place] {
		if w.Reason == admission.BudgetExhausted || w.Reason == admission.CapacityReserved {
			withAhead += w.Cost
		}
	}
	for _, capacity := range slices.Compact([]int64{alone, withAhead}) {
		scope, snapshot := *settled.Scope, *settled.Plan.Current().Summary.Snapshot
		snapshot.Capacity, snapshot.Pin = capacity, admission.Pin{}
		scope.Snapshots = []*admission.Snapshot{&snapshot}
		if facts := admission.Explain(&scope, now, settled.Plan.Line[place].Item.Name); facts != nil && facts.Reason.Admits() {
			return capacity, true
		}
	}
	return 0, false
}
