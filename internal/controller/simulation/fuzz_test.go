package simulation

import (
	"slices"
	"testing"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/sim/experiment"
)

func FuzzJobReportBecomesAStatusOrIsRefused(f *testing.F) {
	const row = "[720,177,3,3,0,537,0,60,850,400,400,800,850,0,0,990000]"
	for _, report := range []string{"[" + row + "," + row + "]", "[" + row + "]", "[" + row + ",null]", "[[1e13],[-1]]", "panic: out of memory", ""} {
		f.Add(report)
	}
	e, err := experiment.New(&v1alpha1.SimulationSpec{
		Policy: "BoundedFIFO", ArrivalRate: "12/s", Workers: 3, ServiceTime: "1s", QueueCapacity: new(int32(4)), Replications: new(int32(2)),
	})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, report string) {
		outcomes, err := decodeReport(report, e.Runs())
		if err != nil {
			return
		}
		encoded, err := encodeReport(outcomes)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := decodeReport(string(encoded), e.Runs()); err != nil || !slices.Equal(again, outcomes) {
			t.Fatalf("%q is read as %v, and after writing it as %v (%v)", report, outcomes, again, err)
		}
		if status := e.StatusOf(outcomes); len(status.Results) != 1 || status.Results[0].Offered != outcomes[0].Offered {
			t.Fatalf("%q gives the status %+v", report, status)
		}
	})
}
