package simulation

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"

	corev1 "k8s.io/api/core/v1"

	"github.com/reviewbudget/reviewbudget/api/v1alpha1"
	"github.com/reviewbudget/reviewbudget/internal/sim/experiment"
)

// RunJob is `manager simulate`: it does one pod's share of a simulation's runs, and writes their
// outcomes as the termination message.
func RunJob(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("simulate", flag.ContinueOnError)
	specJSON := flags.String("spec", "", "the Simulation's spec, as JSON")
	pods := flags.Int("pods", 1, "the number of pods that share the runs")
	index := flags.Int("index", 0, "this pod's number, from 0 (default $JOB_COMPLETION_INDEX)")
	output := flags.String("output", corev1.TerminationMessagePathDefault, "the file for the report")
	if value, ok := os.LookupEnv("JOB_COMPLETION_INDEX"); ok {
		args = append([]string{"--index=" + value}, args...)
	}
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return nil
	} else if err != nil {
		return err
	}

	var spec v1alpha1.SimulationSpec
	if err := json.Unmarshal([]byte(*specJSON), &spec); err != nil {
		return fmt.Errorf("--spec must be a Simulation's spec as JSON (to simulate by hand, use kubectl review simulate): %w", err)
	}
	e, err := experiment.New(&spec)
	if err != nil {
		return err
	}
	if *index < 0 || *index >= *pods {
		return fmt.Errorf("--index must be from 0 to one less than --pods, not %d of %d", *index, *pods)
	}
	first, end := share(e.Runs(), *pods, *index)
	outcomes, err := e.Run(ctx, first, end, nil)
	if err != nil {
		return err
	}
	report, err := encodeReport(outcomes)
	if err != nil {
		return err
	}
	return os.WriteFile(*output, report, 0o600)
}

// share returns the runs of one pod, from first up to but not including end.
func share(runs, pods, index int) (first, end int) {
	return runs * index / pods, runs * (index + 1) / pods
}
