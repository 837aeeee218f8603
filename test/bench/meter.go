package main

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/prometheus/procfs"
)

// serverTotals are the API server's own counts since it started.
type serverTotals struct {
	writes float64 // requests, refused ones too, that write a subject's objects
	events float64 // the same for events
	cpu    float64 // seconds
}

// writesSince counts the writes of objects and of events.
func (t serverTotals) writesSince(before serverTotals) float64 {
	return t.writes + t.events - before.writes - before.events
}

func (c client) serverTotals(ctx context.Context) (serverTotals, error) {
	text, err := c.rest.Get().AbsPath("/metrics").DoRaw(ctx)
	if err != nil {
		return serverTotals{}, fmt.Errorf("reading the API server's metrics: %w", err)
	}
	return parseServerTotals(text)
}

func parseServerTotals(text []byte) (serverTotals, error) {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	if err != nil {
		return serverTotals{}, fmt.Errorf("parsing the API server's metrics: %w", err)
	}
	var totals serverTotals
	for _, m := range families["process_cpu_seconds_total"].GetMetric() {
		totals.cpu += m.GetCounter().GetValue()
	}
	for _, m := range families["apiserver_request_total"].GetMetric() {
		labels := map[string]string{}
		for _, l := range m.GetLabel() {
			labels[l.GetName()] = l.GetValue()
		}
		switch {
		case !slices.Contains([]string{"POST", "PUT", "PATCH", "APPLY", "DELETE"}, labels["verb"]):
		case labels["resource"] == "events":
			totals.events += m.GetCounter().GetValue()
		case labels["group"] == ourGroup || labels["group"] == kueueGroup:
			totals.writes += m.GetCounter().GetValue()
		}
	}
	return totals, nil
}

// processTotals are the kernel's counts for an operator since it started.
type processTotals struct {
	cpu     float64 // seconds
	peakMiB float64 // resident
}

func readProcess(pid int) (processTotals, error) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return processTotals{}, fmt.Errorf("the operator has gone: %w", err)
	}
	stat, err := process.Stat()
	if err != nil {
		return processTotals{}, err
	}
	memory, err := process.NewStatus()
	return processTotals{cpu: stat.CPUTime(), peakMiB: float64(memory.VmHWM) / (1 << 20)}, err
}
