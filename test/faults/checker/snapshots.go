package checker

import (
	"cmp"
	"slices"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/test/faults/history"
)

// snapshots remembers which snapshots each window had at each revision.
type snapshots struct {
	byName map[string]*v1alpha1.CapacitySnapshot
	eras   map[v1alpha1.Name][]era
	// unanswered has those whose status is for an earlier generation.
	unanswered map[string]bool
}

// An era lasts from one change of a window's snapshots to the next.
type era struct {
	from      int64
	snapshots []*v1alpha1.CapacitySnapshot
}

func (s *snapshots) observe(snapshot *v1alpha1.CapacitySnapshot, e history.Event) {
	if delete(s.unanswered, snapshot.Name); !e.Deleted && snapshot.Status.ObservedGeneration != snapshot.Generation {
		s.unanswered[snapshot.Name] = true
	}
	was := s.byName[snapshot.Name]
	if was != nil && !e.Deleted && was.Generation == snapshot.Generation {
		return
	}
	if was != nil {
		delete(s.byName, was.Name)
		rest := slices.DeleteFunc(slices.Clone(s.latest(was.Spec.Window)), func(other *v1alpha1.CapacitySnapshot) bool { return other == was })
		s.eras[was.Spec.Window] = append(s.eras[was.Spec.Window], era{e.Revision, rest})
	}
	if !e.Deleted {
		window := snapshot.Spec.Window
		s.byName[snapshot.Name] = snapshot
		s.eras[window] = append(s.eras[window], era{e.Revision, append(slices.Clone(s.latest(window)), snapshot)})
	}
}

func (s *snapshots) latest(window v1alpha1.Name) []*v1alpha1.CapacitySnapshot {
	eras := s.eras[window]
	if len(eras) == 0 {
		return nil
	}
	return eras[len(eras)-1].snapshots
}

// since returns the sets of snapshots that a window has had from a revision on, the latest first.
func (s *snapshots) since(window v1alpha1.Name, revision int64) (sets [][]*v1alpha1.CapacitySnapshot) {
	eras := s.eras[window]
	for i, e := range slices.Backward(eras) {
		if stored := i == len(eras)-1 || eras[i+1].from > e.from; stored {
			sets = append(sets, e.snapshots)
			if e.from <= revision {
				return sets
			}
		}
	}
	return append(sets, nil)
}

// basisOf returns what a decision in a window at a time must go by.
func basisOf(w *v1alpha1.ReviewWindow, set []*v1alpha1.CapacitySnapshot, at v1alpha1.Time) v1alpha1.Basis {
	age, _ := w.Spec.MaxSnapshotAge.Parse()
	basis := v1alpha1.Basis{
		DecidedAt: at, Window: v1alpha1.Name(w.Name), WindowGeneration: v1alpha1.Count(w.Generation),
		Start: utc(w.Spec.Start), End: utc(w.Spec.End), QueueLimit: v1alpha1.Count(w.Spec.QueueLimit),
		MaxSnapshotAgeSeconds: v1alpha1.Count(age.Seconds()), MappingVersion: w.Spec.MappingVersion,
	}
	if w.Spec.Mode != v1alpha1.ModeEnforce {
		basis.Mode = w.Spec.Mode
	}
	if limit := w.Spec.SubmitterLimit; limit != nil {
		basis.SubmitterLimit = v1alpha1.Units(*limit)
	}
	if s := choose(w.Spec.Scope, set, seconds(at)); s != nil {
		basis.Snapshot, basis.Capacity, basis.CapturedAt, basis.PinnedVersion = s.Name, s.Spec.Capacity, utc(s.Spec.CapturedAt), s.Spec.LedgerVersion
	}
	return basis
}

// choose returns the snapshot captured last, at or before now, and on a tie the
// lower capacity. One from the future counts only when there is no other.
func choose(scope v1alpha1.Scope, set []*v1alpha1.CapacitySnapshot, now int64) *v1alpha1.CapacitySnapshot {
	set = slices.DeleteFunc(slices.Clone(set), func(s *v1alpha1.CapacitySnapshot) bool { return s.Spec.Scope != scope })
	if len(set) == 0 {
		return nil
	}
	distance := func(s *v1alpha1.CapacitySnapshot) int64 {
		age := now - seconds(s.Spec.CapturedAt)
		if age < 0 {
			return 1<<50 - age
		}
		return age
	}
	return slices.MinFunc(set, func(a, b *v1alpha1.CapacitySnapshot) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a.Spec.Capacity, b.Spec.Capacity), cmp.Compare(a.Name, b.Name))
	})
}

func utc(t v1alpha1.Time) v1alpha1.Time {
	parsed, _ := t.Parse()
	return v1alpha1.NewTime(parsed)
}
