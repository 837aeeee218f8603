package admission

import (
	"cmp"
	"slices"
)

// A standing is the transitions in force for one item. It is a pure function of
// them in creation order, so applying them twice changes nothing.
type standing struct {
	end      *Transition // the first Complete or Cancel
	move     *Transition // the last Reassign
	deferral *Transition // the last Defer since then
	override *Transition // the Override since both
}

var noStanding = &standing{}

// standingOf folds an item's own copies, which outlive their objects, together
// with the transitions that name its revision.
func standingOf(item *Item, transitions []*Transition) *standing {
	own := item.Status.Applied
	if len(own) == 0 && len(transitions) == 0 {
		return noStanding
	}
	all := slices.Clone(own)
	for _, t := range transitions {
		// One that was ignored stays so, even if what overruled it is deleted.
		counts := t.Ends() || t.Action != CarryOver && t.Effect != Ignored
		if counts && t.Revision == item.Revision && copyIn(own, t) == nil {
			fresh := *t
			if !t.Ends() {
				fresh.Replaced = cmp.Or(t.Replaced, item.Status.Record)
			}
			all = append(all, &fresh)
		}
	}
	slices.SortStableFunc(all, func(a, b *Transition) int { return a.Order.Compare(b.Order) })

	s, scope := &standing{}, cmp.Or(item.Status.Scope, item.Origin)
	for _, t := range all {
		switch {
		case t.Ends():
			s.end = t
			return s
		case t.Action == Reassign && (t.ToScope != scope || slices.Contains(own, t)):
			s.move, s.deferral, s.override, scope = t, nil, nil, t.ToScope
		case t.Action == Defer:
			s.deferral, s.override = t, nil
		case t.Action == Override && s.override == nil:
			s.override = t
		}
	}
	return s
}

// inForce lists the transitions, oldest first.
func (s *standing) inForce() []*Transition {
	var list []*Transition
	for _, t := range [...]*Transition{s.move, s.deferral, s.override, s.end} {
		if t != nil {
			list = append(list, t)
		}
	}
	return list
}

// leaving returns the last Defer or Reassign, or nil.
func (s *standing) leaving() *Transition { return cmp.Or(s.deferral, s.move) }

func (s *standing) mark() Mark { return s.leaving().mark() }

func (s *standing) deferredAt(now int64) bool {
	return s.deferral != nil && s.override == nil && now < s.deferral.Until
}

func (s *standing) completed() bool { return s.end != nil && s.end.Action == Complete }

func lastMark(applied []*Transition) Mark {
	for _, t := range slices.Backward(applied) {
		if t.Action == Defer || t.Action == Reassign {
			return t.mark()
		}
	}
	return Mark{}
}
