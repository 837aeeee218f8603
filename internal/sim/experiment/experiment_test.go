package experiment

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/sim"
)

// specOf returns the example service with the given fields replaced.
func specOf(t *testing.T, fields string) *v1alpha1.SimulationSpec {
	t.Helper()
	spec := &v1alpha1.SimulationSpec{Policy: "Backpressure", ArrivalRate: "12/s", Workers: 3, ServiceTime: "1s", QueueCapacity: new(int32(4))}
	if err := yaml.UnmarshalStrict([]byte("{"+fields+"}"), spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func statusOf(t *testing.T, spec *v1alpha1.SimulationSpec) v1alpha1.SimulationStatus {
	t.Helper()
	e, err := New(spec)
	if err != nil {
		t.Fatal(err)
	}
	outcomes, err := e.Run(t.Context(), 0, e.Runs(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return e.StatusOf(outcomes)
}

func TestTheReferenceCases(t *testing.T) {
	file, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var cases int
	for line := range bytes.Lines(file) {
		var c struct {
			Spec v1alpha1.SimulationSpec
			Want sim.Counts
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases++
		r := statusOf(t, &c.Spec).Results[0]
		got := sim.Counts{
			Offered: r.Offered, Completed: r.Completed, Queued: r.Queued, Active: r.Active,
			Rejected: r.Rejected, HeldBack: r.HeldBack, Pauses: r.Pauses, MaxWaitMillis: r.MaxWaitMillis,
		}
		if got != c.Want {
			t.Errorf("line %d: got %+v, want %+v", cases, got, c.Want)
		}
	}
	if cases != 48 {
		t.Errorf("read %d cases, want 48", cases)
	}
}

func TestABiggerRoomAddsWaitingAndNoThroughput(t *testing.T) {
	status := statusOf(t, specOf(t, `sweep: {parameter: queueCapacity, values: ["4", "32"]}`))
	if want := (v1alpha1.SimulationSummary{Completed: "177", Lost: "519..537", MaxWait: "0.85s..7.50s"}); *status.Summary != want {
		t.Errorf("got %+v, want %+v", *status.Summary, want)
	}
	if r := status.Results[1]; r.Value != "32" || r.Queued != 21 || r.IdealCapacity != "3/s" || r.Held != nil || r.Estimates != nil {
		t.Errorf("got %+v", r)
	}
}

func TestResultsDependOnTheSeedAndNotOnTheCores(t *testing.T) {
	const fields = `arrivalProcess: Bursty, serviceDistribution: LogNormal, replications: 12,
		reviewBudget: {capacity: 9, costs: [{cost: 1, weight: 3}, {cost: 4, weight: 1}]},
		sweep: {parameter: policy, values: [BoundedFIFO, ReviewBudget]}`
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := statusOf(t, specOf(t, fields))
	runtime.GOMAXPROCS(8)
	if eight := statusOf(t, specOf(t, fields)); !reflect.DeepEqual(one, eight) {
		t.Errorf("one core gave %+v, and eight %+v", one, eight)
	}
	if other := statusOf(t, specOf(t, fields+", seed: 1")); reflect.DeepEqual(one, other) {
		t.Error("another seed gave the same results")
	}
	if a, b := one.Results[0], one.Results[1]; a.Offered != b.Offered || a.Estimates.Completed.Margin == "0" {
		t.Errorf("sweep values must share their arrivals, and replications must not: %+v, %+v", a, b)
	}
}

func TestNonsenseIsRefusedWithTheFieldNamed(t *testing.T) {
	const budget = "policy: ReviewBudget, "
	for fields, want := range map[string]string{
		`policy: backpressure`:           "policy: must be one of",
		`policy: ""`:                     "policy: is required",
		`arrivalRate: "12"`:              "arrivalRate: must be a rate",
		`arrivalRate: -1/s`:              "arrivalRate: must be a rate",
		`arrivalRate: 1e9/s`:             "arrivalRate: must be a rate",
		`arrivalRate: 999999999/s`:       "arrivalRate: offers 59999999940 requests",
		`arrivalProcess: Random`:         "arrivalProcess: must be one of",
		`burstSize: 3`:                   "burstSize: has no effect unless arrivalProcess is Bursty",
		`workers: 0`:                     "workers: must be from 1 to 100000",
		`workers: -2`:                    "workers: must be a whole number",
		`serviceTime: 0s`:                "serviceTime: must be above 0",
		`serviceTime: soon`:              "serviceTime: ",
		`queueCapacity: null`:            "queueCapacity: is required",
		`queueCapacity: 1000001`:         "queueCapacity: must be from 0 to 1000000",
		`horizon: 10ms`:                  "horizon: must be at least one tick",
		`horizon: 999999999w`:            "horizon: must be at least one tick and at most 520w",
		`tick: 0s`:                       "tick: must be whole milliseconds",
		`tick: 1.5ms`:                    "tick: must be whole milliseconds",
		`replications: 0`:                "replications: must be from 1 to 1000",
		`horizon: 4w, replications: 100`: "replications: the 100 runs offer 2903040000 requests",
		`policy: TokenBucket`:            "tokenBucket.refillRate: is required",
		`policy: ReviewBudget`:           "reviewBudget.capacity: is required",

		`tokenBucket: {refillRate: 1/s, capacity: 1}`:                         "tokenBucket.refillRate: has no effect unless policy is TokenBucket",
		budget + `reviewBudget: {capacity: 5}, queueCapacity: 2001`:           "queueCapacity: is the queue limit",
		budget + `reviewBudget: {capacity: 5, window: 0s}`:                    "reviewBudget.window: must be at least one tick",
		budget + `reviewBudget: {capacity: 5, completedWork: Keep}`:           "reviewBudget.completedWork: must be Release or Consume",
		budget + `reviewBudget: {capacity: 5, costs: [{cost: 0, weight: 1}]}`: "reviewBudget.costs[0].cost: must be from 1",
		budget + `reviewBudget: {capacity: 5}, horizon: 1w`:                   "arrivalRate: leaves more than 1000000 items held",
		`sweep: {parameter: colour, values: [red]}`:                           "sweep.parameter: must be a field",
		`sweep: {parameter: workers, values: []}`:                             "sweep.values: must have from 1 to 64",
		`sweep: {parameter: workers, values: ["1", many]}`:                    "sweep.values[1]: workers must be a whole number",
		`sweep: {parameter: tick, values: [2m]}`:                              `horizon: must be at least one tick and at most 520w (at tick="2m")`,
		`sweep: {parameter: horizon, values: [100w, 100w]}`:                   "sweep.values: the 2 runs offer",
		`sweep: {parameter: tokenBucket.capacity, values: ["1"]}`:             "tokenBucket.capacity: has no effect",
		`sweep: {parameter: workers, values: ["1", "2"]}, replications: 501`:  "replications: must be from 1 to 500",
	} {
		_, err := New(specOf(t, fields))
		if _, named := errors.AsType[*sim.FieldError](err); !named || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", fields, err, want)
		}
	}
}

func TestEveryFieldIsAParameterThatSurvivesTheTripThroughText(t *testing.T) {
	spec := specOf(t, `arrivalProcess: Bursty, burstSize: 2, serviceDistribution: LogNormal, serviceVariationPercent: 3,
		tokenBucket: {refillRate: 1/s, capacity: 4}, horizon: 1h, tick: 1s, seed: 5, replications: 6,
		reviewBudget: {capacity: 0, window: 1d, completedWork: Consume, overtakeFor: 0s, costs: [{cost: 7, weight: 8}, {cost: 9, weight: 1}]}`)
	fields := reflect.ValueOf(*spec)
	for i := range fields.NumField() {
		if name := fields.Type().Field(i).Name; fields.Field(i).IsZero() && name != "Sweep" {
			t.Fatalf("this test does not set %s", name)
		}
	}
	var again v1alpha1.SimulationSpec
	if err := SettingsOf(spec).Apply(&again); err != nil || !reflect.DeepEqual(*spec, again) {
		t.Errorf("got %+v (%v), want %+v", again, err, *spec)
	}
}
