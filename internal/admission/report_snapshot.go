package admission

import "fmt"

// SnapshotReport says whether a snapshot is in use, and if not, why.
type SnapshotReport struct {
	Snapshot *Snapshot
	Reason   Reason
	Message  string
}

// reportSnapshots tells the scope's snapshots whose reason has changed.
func (p *planner) reportSnapshots() {
	if p.preparing {
		return
	}
	for _, s := range p.scope.Snapshots {
		if s.Scope != p.scope.Name {
			continue
		}
		if report := p.useOf(s); report.Reason != s.Reason || report.Message != s.Message {
			p.plan.Snapshots = append(p.plan.Snapshots, report)
		}
	}
}

func (p *planner) useOf(s *Snapshot) SnapshotReport {
	switch report, windowExists := p.chosen[s.Window]; {
	case !windowExists:
		return SnapshotReport{s, NoWindow, fmt.Sprintf("Scope %s has no window named %s.", s.Scope, s.Window)}
	case report.Snapshot == s:
		return report
	case s.CapturedAt > p.now:
		return SnapshotReport{s, InvalidSnapshotTime, "It was captured in the future, and counts once that time has come."}
	case s.Derived:
		return SnapshotReport{s, Outranked, "A snapshot that a person published outranks the roster until it is deleted."}
	}
	return SnapshotReport{s, Outranked, "Another snapshot of its window counts instead: the one captured last, or on a tie the lower."}
}

// snapshotUse reports on the snapshot that was chosen for a window.
func snapshotUse(s *Snapshot, window *Summary) SnapshotReport {
	switch {
	case !window.SnapshotFresh.True:
		return SnapshotReport{s, window.SnapshotFresh.Reason, window.SnapshotFresh.Message}
	case !window.Open.True:
		return SnapshotReport{s, window.Open.Reason, window.Open.Message}
	}
	return SnapshotReport{s, InUse, "It gives the capacity of window " + s.Window + "."}
}

// UseOf says whether one of a scope's snapshots would admit work now.
func UseOf(s *Snapshot, scope *Scope, now int64) SnapshotReport {
	p := newPlanner(&Scope{Name: scope.Name, Windows: scope.Windows, Snapshots: scope.Snapshots}, now)
	p.readLedgers()
	p.reportWindows()
	return p.useOf(s)
}
