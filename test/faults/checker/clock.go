package checker

import (
	"time"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/test/faults/history"
)

// A clock brackets the true time of the present revision, however slow the machine is.
type clock struct {
	// floor is the latest creation time so far, and ceiling is when the revision was read.
	floor, ceiling time.Time
	// behind and ahead are the most that an operator's clock has been off.
	behind, ahead time.Duration
}

func (c *clock) observe(e history.Event) {
	if created := e.Object.GetCreationTimestamp(); created.After(c.floor) {
		c.floor = created.Time
	}
	c.ceiling = e.Seen
}

// Skewed notes that an operator is about to start with a clock that is off.
func (c *Checker) Skewed(by time.Duration) {
	c.clock.behind, c.clock.ahead = min(c.clock.behind, by), max(c.clock.ahead, by)
}

// checkTime checks that a decision was made after what it read was stored, and before it was.
func (c *Checker) checkTime(item string, decidedAt v1alpha1.Time, read ...time.Time) {
	if latest := c.clock.ceiling.Add(c.clock.ahead); seconds(decidedAt) > latest.Unix() {
		c.fail(Replays, item, "has a decision dated %s, and no clock was past %s", decidedAt, v1alpha1.NewTime(latest))
	}
	for _, stored := range read {
		if earliest := stored.Add(c.clock.behind); seconds(decidedAt) < earliest.Unix() {
			c.fail(Replays, item, "has a decision dated %s, and no clock was before %s", decidedAt, v1alpha1.NewTime(earliest))
			return
		}
	}
}
