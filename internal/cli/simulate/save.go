package simulate

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"os"
	"strconv"

	"github.com/reviewbudget/reviewbudget/internal/lab"
	"github.com/reviewbudget/reviewbudget/internal/sim"
	"github.com/reviewbudget/reviewbudget/internal/sim/experiment"
)

// saveReplay touches the file only once the whole page is ready.
func saveReplay(ctx context.Context, path string, e *experiment.Experiment) error {
	var page bytes.Buffer
	if err := lab.Save(ctx, &page, e); err != nil {
		return err
	}
	return os.WriteFile(path, page.Bytes(), 0o666)
}

// maxTracedRequests keeps a trace to about a gigabyte.
const maxTracedRequests = 10_000_000

// saveTrace writes every event of each variant's first replication, as it happens.
func saveTrace(ctx context.Context, path string, e *experiment.Experiment) (err error) {
	var requests float64
	for _, v := range e.Variants {
		requests += v.Config.Demand()
	}
	if requests > maxTracedRequests {
		return sim.Invalid("arrivalRate", "offers %.0f requests, and a trace's limit is %d; lower it or shorten horizon", requests, maxTracedRequests)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	out := csv.NewWriter(file)
	// A failed write fails every later one too, and out.Error reports it.
	_ = out.Write([]string{"value", "atMillis", "event", "request", "reason", "retryAfterMillis"})
	for _, v := range e.Variants {
		model, err := sim.New(v.Config, 0)
		if err != nil {
			return err
		}
		model.Trace = func(event sim.Event) {
			_ = out.Write([]string{v.Value, optional(event.AtMillis), string(event.Kind), optional(event.Request), string(event.Reason), optional(event.RetryAfterMillis)})
		}
		if err := model.Advance(ctx, v.Config.Horizon); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func optional(n int64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}
