package faults

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/reviewbudget/reviewbudget/test/faults/checker"
)

var (
	firstSeed  = flag.Uint64("seed", 1, "the first seed of the random runs")
	seeds      = flag.Uint64("seeds", 1, "how many random runs to make at least, each on a new control plane")
	operations = flag.Int("operations", 0, "go on with further seeds until there have been this many operations")
	runLength  = flag.Duration("length", 25*time.Second, "how long each random run injects faults; it goes on until it has met every kind")
)

// A seed fixes each client's choices and the order of the faults. How they
// interleave is up to the machine, so the history is what reproduces a failure.
func TestRandomFaults(t *testing.T) {
	total, start := map[string]int{}, time.Now()
	for seed := *firstSeed; seed < *firstSeed+*seeds || total["operations"] < *operations; seed++ {
		before := total["operations"]
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			for name, n := range runSeed(t, seed, *operations-before) {
				total[name] += n
			}
			t.Logf("%d operations and %d faults so far", total["operations"], total["faults"])
		})
		if total["operations"] == before {
			break
		}
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(total)) {
		lines = append(lines, fmt.Sprintf("%8d %s", total[name], name))
	}
	t.Logf("in all, in %s:\n%s", time.Since(start).Round(time.Second), strings.Join(lines, "\n"))
}

// runSeed ends early once it has made the operations that are wanted, if any are.
func runSeed(t *testing.T, seed uint64, wanted int) map[string]int {
	r := newRig(t, ownPlane(t))
	receiver := r.startReceiver()
	n, w := newNemesis(r, receiver), newWorkload(r, receiver.spec)

	faulty, heal := context.WithTimeout(t.Context(), *runLength+2*patience)
	defer heal()
	// The clients get to finish what they have begun.
	working, stop := context.WithTimeout(t.Context(), *runLength+3*patience)
	defer stop()
	var group sync.WaitGroup
	group.Go(func() { w.run(working, faulty, seed) })
	group.Go(func() {
		due := time.Now().Add(*runLength)
		enough := func() bool { return time.Now().After(due) || wanted > 0 && w.counts()["operations"] >= wanted }
		for faulty.Err() == nil && (!enough() || len(n.missing()) > 0) {
			sleep(faulty, 100*time.Millisecond)
		}
		heal()
	})
	if err := n.run(faulty, seed); err != nil {
		t.Error(err)
		heal()
		stop()
	}
	end := time.Now()
	group.Wait()

	if r.expectNoViolation(); !t.Failed() {
		r.awaitRest()
	}
	if !t.Failed() {
		t.Logf("at rest %s after the end of the faults", r.awaitSilence().Sub(end).Round(time.Millisecond))
		r.awaitRest()
		r.expectNoViolation()
	}
	counts := w.counts()
	counts["seeds"] = 1
	for kind, count := range n.injected {
		counts["faults"] += count
		counts["fault: "+kind] = count
	}
	r.judge(func(c *checker.Checker) {
		for what, count := range c.Seen {
			counts["checked: "+what] = count
		}
	})
	if missing := n.missing(); len(missing) > 0 || counts["checked: admissions"] == 0 {
		t.Errorf("the run made %d admissions, and did not meet %q", counts["checked: admissions"], missing)
	}
	return counts
}
