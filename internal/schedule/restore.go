package schedule

import (
	"slices"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/translate"
)

// restoreEnds returns when a restore of the schedule or its scope is taken to be
// over, or 0. A window made before then would keep out the one with the ledger.
func (p *planner) restoreEnds() int64 {
	end := translate.Source(p.schedule).RestoreEnds()
	for _, w := range p.Windows {
		if w.Spec.Scope == p.schedule.Spec.Template.Scope {
			end = max(end, translate.Source(w).RestoreEnds())
		}
	}
	for _, s := range p.Snapshots {
		if s.Spec.Scope == p.schedule.Spec.Template.Scope {
			end = max(end, translate.Source(s).RestoreEnds())
		}
	}
	return end
}

// leftBehind reports whether a restore brought a window's snapshot. If it did not
// bring the window too, that one's ledger is lost and not empty.
func (p *planner) leftBehind(window string) bool {
	return slices.ContainsFunc(p.Snapshots, func(s *v1alpha1.CapacitySnapshot) bool {
		return string(s.Spec.Window) == window && translate.Source(s).Restored
	})
}
