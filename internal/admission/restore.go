package admission

// RestoreQuiet is how many seconds without another object end a restore.
const RestoreQuiet = 60

// RestoreEnds returns when the restore that brought an object is taken to be
// over if it brings no other, or 0 if none brought it.
//
// A restore creates objects one by one, and writes each status afterwards, on
// condition that nobody else has. Until it is over, an item may look new, a
// ledger empty and an old snapshot current, and any answer would cost the
// object its own status.
func (s Source) RestoreEnds() int64 {
	if !s.Restored {
		return 0
	}
	return s.StoredAt + RestoreQuiet
}
