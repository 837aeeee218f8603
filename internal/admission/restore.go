package admission

// RestoreQuiet is how many seconds without another object end a restore.
const RestoreQuiet = 60

// RestoreEnds returns when the restore that brought an object is taken to be
// over if it brings no other, or 0 if none brought it.
func (s Source) RestoreEnds() int64 {
	if !s.Restored {
		return 0
	}
	return s.StoredAt + RestoreQuiet
}

// RestoreEnds returns when a scope that is being restored can be decided, or 0.
//
// A restore creates objects one by one, and writes each status afterwards, on
// condition that nobody else has. Until it is over, an item may look new, a
// ledger empty and an old snapshot current, and any answer would cost the
// object its own status.
func (s *Scope) RestoreEnds() (end int64) {
	for _, w := range s.Windows {
		end = max(end, w.RestoreEnds())
	}
	for _, snapshot := range s.Snapshots {
		end = max(end, snapshot.RestoreEnds())
	}
	for _, item := range s.Items {
		end = max(end, item.RestoreEnds())
	}
	for _, t := range s.Unsettled {
		end = max(end, t.RestoreEnds())
	}
	for _, transitions := range s.Transitions {
		for _, t := range transitions {
			end = max(end, t.RestoreEnds())
		}
	}
	return end
}
