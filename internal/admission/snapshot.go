package admission

import "cmp"

// Snapshot is an observation of one window's total capacity.
type Snapshot struct {
	Name, Scope, Window string
	Capacity            int64
	CapturedAt          int64
	Owner               string
	Pin                 Pin
	Derived             bool // from a roster, not observed by a person
	// Reason and Message are what it was last told, or "" if it was edited since.
	Reason  Reason
	Message string

	Source
}

// Pin ties a snapshot to one ledger version, if Set.
type Pin struct {
	Set     bool
	Version int64
}

// Describes reports whether s names both w and its scope.
func (s *Snapshot) Describes(w *Window) bool { return s.Scope == w.Scope && s.Window == w.Name }

// ChooseSnapshot returns w's snapshot: the one captured last, at or before now,
// and on a tie the lower capacity. A person's outranks a derived one, however
// old it is. One from the future counts only when there is no other. Failing
// that it returns a person's, captured since w's start, that names only its
// scope or only its name, which the checks hold as a mismatch; or nil.
func ChooseSnapshot(w *Window, snapshots []*Snapshot, now int64) *Snapshot {
	var best, nearMiss *Snapshot
	for _, s := range snapshots {
		switch {
		case s.Describes(w):
			if best == nil || outranks(s, best, now) {
				best = s
			}
		case !s.Derived && (s.Scope == w.Scope || s.Window == w.Name) && s.CapturedAt >= w.Start:
			if nearMiss == nil || outranks(s, nearMiss, now) {
				nearMiss = s
			}
		}
	}
	return cmp.Or(best, nearMiss)
}

func outranks(a, b *Snapshot, now int64) bool {
	if a.Derived != b.Derived && (a.CapturedAt > now) == (b.CapturedAt > now) {
		return b.Derived
	}
	if a.CapturedAt == b.CapturedAt {
		return cmp.Or(cmp.Compare(a.Capacity, b.Capacity), cmp.Compare(a.Name, b.Name)) < 0
	}
	if a.CapturedAt > now || b.CapturedAt > now {
		return a.CapturedAt < b.CapturedAt
	}
	return a.CapturedAt > b.CapturedAt
}
