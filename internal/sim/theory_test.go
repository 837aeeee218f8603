package sim

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
)

// mmck returns the loss and the mean wait in seconds of an M/M/c/K queue.
func mmck(arrivals, service float64, workers, room int) (loss, wait float64) {
	weight, total, queued := 1.0, 1.0, 0.0
	for n := 1; n <= workers+room; n++ {
		weight *= arrivals * service / float64(min(n, workers))
		total += weight
		queued += float64(max(0, n-workers)) * weight
	}
	loss = weight / total
	return loss, queued / total / (arrivals * (1 - loss))
}

func markovian(arrivals string, workers, room int) Config {
	return example(BoundedFIFO, func(c *Config) {
		c.ArrivalRate, c.Arrivals, c.Workers, c.QueueCapacity = rate(arrivals), Poisson, workers, room
		c.ServiceTime, c.Service, c.Tick, c.Horizon = time.Minute, Exponential, time.Millisecond, week
	})
}

func meanWait(r Result) float64 { return float64(r.MeanWaitMillis) / 1000 }

// A 95% interval misses one time in twenty, so this counts misses over many seeds: too many mean
// a bias or a narrow interval, and none an interval that is too wide to say anything.
func TestIntervalsCoverTheClosedFormsOfMMcK(t *testing.T) {
	const seeds = 25
	var intervals, misses int
	for _, c := range []Config{markovian("0.8/m", 1, 4), markovian("3/m", 3, 8), markovian("4/m", 2, 3), markovian("7/m", 8, 2)} {
		loss, wait := mmck(c.ArrivalRate.PerSecond(), c.ServiceTime.Seconds(), c.Workers, c.QueueCapacity)
		var all []Result
		for c.Seed = range seeds {
			results := replicate(t, c, 5)
			all = append(all, results...)
			for want, got := range map[float64]Estimate{loss: Estimated(results, Result.Loss), wait: Estimated(results, meanWait)} {
				if intervals++; math.Abs(got.Mean-want) > got.Margin {
					misses++
				}
			}
		}
		gotLoss, gotWait := Estimated(all, Result.Loss), Estimated(all, meanWait)
		t.Logf("M/M/%d/%d: loss %.5f ± %.5f (theory %.5f), wait %.3f ± %.3f s (theory %.3f)",
			c.Workers, c.Workers+c.QueueCapacity, gotLoss.Mean, gotLoss.Margin, loss, gotWait.Mean, gotWait.Margin, wait)
		if math.Abs(gotLoss.Mean/loss-1) > 0.015 || math.Abs(gotWait.Mean/wait-1) > 0.015 {
			t.Error("the mean of all runs is more than 1.5% from the theory")
		}
	}
	t.Logf("%d of %d intervals cover the theory", intervals-misses, intervals)
	if misses < 2 || misses > intervals/10 {
		t.Errorf("%d of %d intervals miss the theory; about one in twenty should", misses, intervals)
	}
}

func TestAnEstimateUsesStudentsT(t *testing.T) {
	results := []Result{{MeanWaitMillis: 1000}, {MeanWaitMillis: 2000}, {MeanWaitMillis: 3000}}
	// t(0.975, 2) is 4.3027, and the standard error 1/√3.
	if got := Estimated(results, meanWait); got.Mean != 2 || math.Abs(got.Margin-2.4841) > 1e-4 {
		t.Errorf("got %+v", got)
	}
}

func TestArrivalsHaveTheirRateAndTheirBurstiness(t *testing.T) {
	// A compound Poisson count's variance is its mean times 2b-1, for geometric bursts of mean b.
	for process, dispersion := range map[Arrivals]float64{Poisson: 1, Bursty: 9} {
		// The tick is coarse on purpose: rounding to it must not change the rate.
		c := example(BoundedFIFO, func(c *Config) { c.Arrivals, c.Tick = process, time.Second })
		counts := make([]float64, 50_000)
		for p := newProducer(&c, 0); p.due <= int64(len(counts)); p.advance() {
			counts[p.due-1] += float64(p.count)
		}
		if mean, variance := stat.MeanVariance(counts, nil); math.Abs(mean/12-1) > 0.015 || math.Abs(variance/mean/dispersion-1) > 0.03 {
			t.Errorf("%s: mean %.2f and dispersion %.2f, want 12 and %v", process, mean, variance/mean, dispersion)
		}
	}
}

func TestServiceTimesHaveTheirMeanAndTheirVariation(t *testing.T) {
	for service, variation := range map[Service]float64{Fixed: 0, Exponential: 1, LogNormal: 0.5} {
		c := example(BoundedFIFO, func(c *Config) { c.Service, c.VariationPercent, c.Tick = service, 50, time.Millisecond })
		times := newServiceTimes(&c, 0)
		drawn := make([]float64, 200_000)
		for i := range drawn {
			drawn[i] = float64(times.draw(0))
		}
		if mean, deviation := stat.MeanStdDev(drawn, nil); math.Abs(mean-1000) > 10 || math.Abs(deviation/mean-variation) > 0.01 {
			t.Errorf("%s: mean %.1f ms and variation %.3f, want 1000 and %v", service, mean, deviation/mean, variation)
		}
	}
}

// erlangC is the share of an M/M/c queue's requests that wait longer than the given service times.
func erlangC(load float64, workers int, wait float64) float64 {
	blocked, _ := mmck(load, 1, workers, 0)
	c := float64(workers)
	return blocked / (1 - load/c*(1-blocked)) * math.Exp(-(c-load)*wait)
}

func TestStaffingAgreesWithErlangC(t *testing.T) {
	for _, load := range []int{2, 10, 20} {
		want := load + 1
		for erlangC(float64(load), want, 0.5) > 0.05 {
			want++
		}
		got, err := Target{Wait: 30 * time.Second, Replications: 4}.Staff(t.Context(), markovian(fmt.Sprint(load, "/m"), 100, 10_000))
		if err != nil || got.Workers != want {
			t.Errorf("load %d: got %d workers (%v), want %d", load, got.Workers, err, want)
		}
	}
}

func TestStaffingFindsTheSmallestBudget(t *testing.T) {
	// Twelve items a second of cost 2 keep 24 workers busy, with 24 reservations of 48 units.
	c := example(ReviewBudget, func(c *Config) {
		c.Workers, c.QueueCapacity, c.Budget.Capacity, c.Budget.Costs = 100, 100, 100, []Cost{{2, 1}}
	})
	got, err := Target{Wait: time.Second, Replications: 1}.Staff(t.Context(), c)
	if err != nil || got.Workers != 24 || got.Budget.Capacity != 48 || got.QueueCapacity != 24 {
		t.Errorf("got %d workers, %d units and %d slots (%v)", got.Workers, got.Budget.Capacity, got.QueueCapacity, err)
	}
}

func TestABudgetLeavesRoomForItsRarestItem(t *testing.T) {
	c := example(ReviewBudget, func(c *Config) {
		c.Workers, c.QueueCapacity, c.Budget.Capacity, c.Budget.Costs = 100, 100, 100, []Cost{{1, 999}, {40, 1}}
	})
	if got, err := (Target{Wait: time.Second, Replications: 1}).Staff(t.Context(), c); err != nil || got.Budget.Capacity != 40 {
		t.Errorf("got %d units (%v), want 40", got.Budget.Capacity, err)
	}
}

func TestAShortHorizonDoesNotHideSettingsThatFallBehind(t *testing.T) {
	staff := func(policy Policy, change func(*Config)) (Config, error) {
		generous := func(c *Config) { c.Workers, c.QueueCapacity, c.Budget.Capacity = 100, 2000, 100_000 }
		return Target{Wait: 50 * time.Second, Replications: 1}.Staff(t.Context(), example(policy, generous, change))
	}
	for name, test := range map[string]struct {
		change         func(*Config)
		workers, units int
	}{
		"random arrivals need time to spare": {func(c *Config) { c.Arrivals = Poisson }, 13, 13},
		"a job of 60ms takes two ticks":      {func(c *Config) { c.ArrivalRate, c.ServiceTime = rate("100/s"), 60*time.Millisecond }, 10, 10},
		"consumed units last a whole window": {func(c *Config) { c.Budget.Consume, c.Budget.Window = true, time.Hour }, 12, 12 * 3600},
	} {
		got, err := staff(ReviewBudget, test.change)
		if err != nil || got.Workers != test.workers || got.Budget.Capacity != test.units {
			t.Errorf("%s: got %d workers and %d units (%v), want %d and %d", name, got.Workers, got.Budget.Capacity, err, test.workers, test.units)
		}
	}
	if _, err := staff(TokenBucket, func(c *Config) { c.Bucket.Capacity = 1000 }); !errors.Is(err, ErrUnreachable) {
		t.Errorf("a bucket that outlasts the horizon, and refills at a third of the demand: got %v", err)
	}
}

func TestStretchIsWhatRoundingDoesToThroughput(t *testing.T) {
	for _, service := range []Service{Fixed, Exponential} {
		c := example(BoundedFIFO, func(c *Config) {
			c.ArrivalRate, c.ServiceTime, c.Service, c.Horizon = rate("100/s"), 60*time.Millisecond, service, time.Hour
		})
		got := c.IdealCapacity() * c.Horizon.Seconds() / float64(run(t, c).Completed)
		if math.Abs(got/c.Stretch()-1) > 0.01 {
			t.Errorf("%s: jobs took %.3f times as long, and Stretch is %.3f", service, got, c.Stretch())
		}
	}
}

func TestTurningWorkAwayDoesNotMeetATarget(t *testing.T) {
	_, err := Target{Wait: 30 * time.Second, Replications: 1}.Staff(t.Context(), example(TokenBucket, func(c *Config) { c.Workers = 100 }))
	if !errors.Is(err, ErrUnreachable) {
		t.Errorf("a bucket that passes a third of the demand: got %v", err)
	}
}
