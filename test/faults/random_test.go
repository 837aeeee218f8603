package faults

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reviewbudget/reviewbudget/test/faults/checker"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the random runs")
	seeds     = flag.Uint64("seeds", 1, "how many random runs to make, each on a new control plane")
	runLength = flag.Duration("length", 25*time.Second, "how long each random run injects faults")
)

// A seed fixes each client's choices and the order of the faults. How they
// interleave is up to the machine, so the history is what reproduces a failure.
func TestRandomFaults(t *testing.T) {
	total := map[string]int{}
	for i := range *seeds {
		seed := *firstSeed + i
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			for name, n := range runSeed(t, seed) {
				total[name] += n
			}
		})
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(total)) {
		lines = append(lines, fmt.Sprintf("%8d %s", total[name], name))
	}
	t.Logf("in all:\n%s", strings.Join(lines, "\n"))
}

func runSeed(t *testing.T, seed uint64) map[string]int {
	r := newRig(t, ownPlane(t))
	receiver := r.startReceiver()
	n, w := newNemesis(r, receiver), newWorkload(r, receiver.spec)

	faulty, heal := context.WithTimeout(t.Context(), *runLength)
	defer heal()
	// The clients get to finish what they have begun.
	working, stop := context.WithTimeout(t.Context(), *runLength+patience)
	defer stop()
	end, _ := faulty.Deadline()
	worked := make(chan struct{})
	go func() {
		defer close(worked)
		w.run(working, seed, end)
	}()
	if err := n.run(faulty, seed); err != nil {
		t.Error(err)
		stop()
	}
	<-worked

	if r.expectNoViolation(); !t.Failed() {
		t.Logf("at rest %s after the end of the workload", r.awaitRest().Sub(end).Round(time.Millisecond))
		r.expectNoViolation()
	}
	counts := map[string]int{"operations": int(w.acknowledged.Load())}
	for kind, count := range n.injected {
		counts["faults"] += count
		counts["fault: "+kind] = count
	}
	r.judge(func(c *checker.Checker) {
		for what, count := range c.Seen {
			counts["checked: "+what] = count
		}
	})
	if counts["faults"] == 0 || counts["checked: admissions"] == 0 {
		t.Errorf("the run exercised nothing: %v", counts)
	}
	return counts
}
