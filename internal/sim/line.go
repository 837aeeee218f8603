package sim

import (
	"math"
	"math/rand/v2"
	"slices"
)

// line holds the items that the ReviewBudget policy has not admitted yet.
//
// It keeps one queue for each class of cost. Within a pass the budget only shrinks, so once an item
// is held, so is every younger one that costs as much. A pass therefore asks only about the heads
// of the queues, oldest first, and its length does not depend on the length of the line.
type line struct {
	ledger

	costs   []Cost
	weights int
	random  *rand.Rand

	held []fifo
	len  int
	// tooDear is the least cost that the last pass would hold, and reason that of its last hold.
	tooDear int
	reason  Reason
	// total and longest are the ticks for which admitted items were held.
	total, longest int64
}

func newLine(c *Config, replication int) *line {
	l := &line{
		ledger:  newLedger(c),
		tooDear: math.MaxInt,
		costs:   c.Budget.Costs,
		random:  stream(c.Seed, replication, "costs"),
		held:    make([]fifo, len(c.Budget.Costs)),
	}
	for _, cost := range l.costs {
		l.weights += cost.Weight
	}
	return l
}

func (l *line) drawClass() (class int32) {
	for pick := l.random.IntN(l.weights); pick >= l.costs[class].Weight; class++ {
		pick -= l.costs[class].Weight
	}
	return class
}

// submit puts a new item at the end of the line, and decides the line again.
func (m *Model) submit(j job) error {
	l := m.line
	j.class = l.drawClass()
	l.held[j.class].push(j)
	l.len++
	// No units have come back since the last pass, so what it would hold needs one only for its reason.
	if l.costs[j.class].Units < l.tooDear || m.Trace != nil {
		m.decideHeld()
	}
	if l.held[j.class].len > 0 {
		m.emit(Held, j, l.reason)
	}
	if l.len > MaxHeld {
		return errTooManyHeld
	}
	return nil
}

// decideHeld is one pass over the line.
func (m *Model) decideHeld() {
	l := m.line
	l.tooDear = math.MaxInt
	if l.len == 0 {
		return
	}
	l.begin(m.now)
	for class := l.next(); class >= 0; class = l.next() {
		j, units := l.held[class].at(0), l.costs[class].Units
		if reason := l.decide(units, j.at); reason != "" {
			l.reason, l.tooDear = reason, units
			if l.budget.Saving() {
				l.tooDear = 0
			}
			continue
		}
		l.held[class].pop()
		l.len--
		l.total += m.now - j.at
		l.longest = max(l.longest, m.now-j.at)
		m.accept(j)
	}
}

// next returns the class of the oldest item that costs less than tooDear, or -1.
func (l *line) next() int {
	oldest, id := -1, uint32(math.MaxUint32)
	for class := range l.held {
		if q := &l.held[class]; q.len > 0 && l.costs[class].Units < l.tooDear && q.at(0).id < id {
			oldest, id = class, q.at(0).id
		}
	}
	return oldest
}

// wake is the next tick at which time alone could admit a held item.
func (l *line) wake() int64 {
	if l.len == 0 {
		return never
	}
	return l.nextRefund()
}

// oldest returns the first requests of the line.
func (l *line) oldest(limit int) []int64 {
	var ids []int64
	for _, q := range l.held {
		for i := range min(q.len, limit) {
			ids = append(ids, int64(q.at(i).id))
		}
	}
	slices.Sort(ids)
	return ids[:min(len(ids), limit)]
}

// timeHeld returns the sum and the longest of the ticks for which items have been held.
func (l *line) timeHeld(now int64) (total, longest int64) {
	total, longest = l.total, l.longest
	for _, q := range l.held {
		for i := range q.len {
			total += now - q.at(i).at
			longest = max(longest, now-q.at(i).at)
		}
	}
	return total, longest
}
