package admission

import "slices"

// Settled is where a scope comes to rest if nothing else changes.
type Settled struct {
	// Scope has every item, ledger and transition as it would then be.
	Scope *Scope
	// Plan has nothing left to write. Its reports and its line describe the scope.
	Plan *Plan
	// Admitted names the items that were admitted on the way, in order.
	Admitted []string
}

// Settle carries out plan after plan in memory. It answers what a change would
// do, and what the operator is about to do, so it does not wait for a restore.
func Settle(scope *Scope, now int64) Settled {
	var admitted []string
	for {
		plan := newPlanner(scope, now).decide()
		if len(plan.Ends)+len(plan.OrphanEnds) > 0 {
			scope = scope.with(nil, plan.Ends, plan.OrphanEnds)
			continue
		}
		for _, tell := range plan.Admissions {
			admitted = append(admitted, tell.Item.Name)
		}
		scope = scope.with(plan.Windows, slices.Concat(plan.Admissions, plan.Holds), plan.Outcomes)
		if !plan.Again {
			return Settled{scope, plan, admitted}
		}
	}
}

// with returns the scope after some writes.
func (s *Scope) with(reports []WindowReport, tells []Tell, outcomes []Outcome) *Scope {
	next := *s
	windows := map[*Window]*Window{}
	for _, report := range reports {
		w := *report.Window
		w.Ledger, w.Marked = report.Ledger, w.Marked || report.Mark
		if report.Summary != nil {
			w.PushingBack, w.Overrides = report.Summary.Accepting.Reason == WaitingRoomFull, report.Summary.Overrides
		}
		windows[report.Window] = &w
	}
	next.Windows = replaced(s.Windows, windows)

	items := make(map[*Item]*Item, len(tells))
	for _, tell := range tells {
		item := *tell.Item
		item.Status = tell.Status
		items[tell.Item] = &item
	}
	next.Items = replaced(s.Items, items)

	transitions := map[*Transition]*Transition{}
	for _, o := range outcomes {
		t := *o.Transition
		t.Effect, t.Reason, t.Order, t.Replaced = o.Effect, o.Reason, o.Order, o.Replaced
		transitions[o.Transition] = &t
	}
	next.Transitions = make(map[string][]*Transition, len(s.Transitions))
	for item, list := range s.Transitions {
		next.Transitions[item] = replaced(list, transitions)
	}
	next.Unsettled = slices.DeleteFunc(replaced(s.Unsettled, transitions), func(t *Transition) bool { return t.Effect.Settled() })
	return &next
}

func replaced[T any](list []*T, replacements map[*T]*T) []*T {
	list = slices.Clone(list)
	for i, old := range list {
		if replacement := replacements[old]; replacement != nil {
			list[i] = replacement
		}
	}
	return list
}
