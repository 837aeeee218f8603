package sim

import (
	"errors"
	"flag"
	"os"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	// Property tests are repeatable unless -rapid.seed says otherwise.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func rate(s string) Rate {
	r, err := ParseRate(s)
	if err != nil {
		panic(err)
	}
	return r
}

// example is an overloaded service with every policy configured, after the given changes.
func example(policy Policy, changes ...func(*Config)) Config {
	c := Config{
		Policy: policy, ArrivalRate: rate("12/s"), Arrivals: Steady, BurstSize: 5,
		Workers: 3, ServiceTime: time.Second, Service: Fixed, VariationPercent: 100, QueueCapacity: 8,
		Bucket:  Bucket{RefillRate: rate("4/s"), Capacity: 6},
		Budget:  Budget{Capacity: 6, Window: week, OvertakeFor: time.Hour, Costs: []Cost{{1, 1}}},
		Horizon: time.Minute, Tick: 50 * time.Millisecond,
	}
	for _, change := range changes {
		change(&c)
	}
	return c
}

func replicate(t testing.TB, c Config, n int) []Result {
	t.Helper()
	results := make([]Result, n)
	for i := range results {
		var err error
		if results[i], err = Run(t.Context(), c, i); err != nil {
			t.Fatal(err)
		}
	}
	return results
}

func run(t testing.TB, c Config) Result {
	t.Helper()
	return replicate(t, c, 1)[0]
}

func traced(t testing.TB, c Config) (events []Event, result Result) {
	t.Helper()
	m, err := New(c, 0)
	if err != nil {
		t.Fatal(err)
	}
	m.Trace = func(e Event) { events = append(events, e) }
	if err := m.Advance(t.Context(), c.Horizon); err != nil {
		t.Fatal(err)
	}
	return events, m.Result()
}
