package admission

import (
	"cmp"
	"math"
)

// CurrentWindow returns, of the windows that contain now, the one that started
// last; if none does, the next to start, or else the last to end. It returns
// nil if there is none.
func CurrentWindow(windows []*Window, now int64) *Window {
	rank := func(w *Window) (tier, distance int64) {
		switch {
		case w.Contains(now):
			return 0, now - w.Start
		case now < w.Start:
			return 1, w.Start - now
		}
		return 2, now - w.End
	}
	var best *Window
	bestTier, bestDistance := int64(math.MaxInt64), int64(0)
	for _, w := range windows {
		tier, distance := rank(w)
		c := cmp.Or(cmp.Compare(tier, bestTier), cmp.Compare(distance, bestDistance))
		if c < 0 || c == 0 && olderWindow(w, best) {
			best, bestTier, bestDistance = w, tier, distance
		}
	}
	return best
}

// olderWindow breaks a tie. A ledger that is already in use counts as older,
// because a restore resets creation times.
func olderWindow(a, b *Window) bool {
	inUse := func(w *Window) bool { return w.Ledger.OpenedAt != 0 && w.Ledger.Seal == nil }
	if inUse(a) != inUse(b) {
		return inUse(a)
	}
	return cmp.Or(a.Order.Compare(b.Order), cmp.Compare(a.Name, b.Name)) < 0
}

// sealed reports whether w's seal is in force. The seal's time is a floor for
// the clock, so an operator whose clock is behind cannot take w for current.
func sealed(w *Window, windows []*Window, now int64) bool {
	return w.Ledger.Seal != nil && CurrentWindow(windows, max(now, w.Ledger.Seal.At)) != w
}

// Twin returns an older window with the same start that counts instead of w, or nil.
func Twin(w *Window, windows []*Window, now int64) *Window {
	for _, other := range windows {
		if other != w && other.Start == w.Start && now < min(w.End, other.End) && olderWindow(other, w) {
			return other
		}
	}
	return nil
}

// ChooseSnapshot returns w's snapshot: the one captured last, at or before now,
// and on a tie the lower capacity. A person's outranks a derived one, however
// old it is. One from the future counts only when there is no other. Failing
// that it returns a person's, captured since w's start, that names only its
// scope or only its name, which the checks hold as a mismatch; or nil.
func ChooseSnapshot(w *Window, snapshots []*Snapshot, now int64) *Snapshot {
	var best, nearMiss *Snapshot
	for _, s := range snapshots {
		switch {
		case s.describes(w):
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

func (s *Snapshot) describes(w *Window) bool { return s.Scope == w.Scope && s.Window == w.Name }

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
