// Command manager is the reviewbudget operator. As `manager simulate` it is
// the entry point of Simulation Jobs.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	_ "time/tzdata" // Schedules name time zones, and the image has no zone files.

	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/reviewbudget/reviewbudget/internal/controller/simulation"
	"github.com/reviewbudget/reviewbudget/internal/operator"
	"github.com/reviewbudget/reviewbudget/internal/version"
)

func main() {
	if err := run(os.Args[1:]); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) > 0 && args[0] == "simulate" {
		// A signal is left to end the process, because exit code 1 tells the Job not to retry.
		return simulation.RunJob(context.Background(), args[1:])
	}
	options, err := operator.ParseFlags(args, os.Stdout)
	if err != nil {
		return err
	}
	if options.PrintVersion {
		fmt.Println(version.String())
		return nil
	}
	return operator.Run(signals.SetupSignalHandler(), options)
}
