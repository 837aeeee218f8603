package main

import (
	"math"
	"slices"
)

type unit string

const (
	perSecond    unit = "items/s"
	milliseconds unit = "ms"
	seconds      unit = "s"
	mebibytes    unit = "MiB"
	octets       unit = "bytes"
	writes       unit = "writes"
	times        unit = "x"
)

// A figure is one measurement of one run.
type figure struct {
	name  string
	unit  unit
	value float64
}

// A series is one figure of one subject, with a value for each round.
type series struct {
	figure, subject string
	unit            unit
	values          []float64
}

// results are kept in the order in which they were first measured.
type results []*series

func (r results) find(figure, subject string) *series {
	for _, s := range r {
		if s.figure == figure && s.subject == subject {
			return s
		}
	}
	return nil
}

func (r *results) add(subject string, f figure) {
	s := r.find(f.name, subject)
	if s == nil {
		s = &series{figure: f.name, subject: subject, unit: f.unit}
		*r = append(*r, s)
	}
	s.values = append(s.values, f.value)
}

// A pairing sets one of our figures against another subject's.
type pairing struct{ name, figure, peer, peerFigure string }

// headlines are the rows of bench.json and of the chart.
var headlines = []pairing{
	{"burst", "burst", subjectKueue, "burst"},
	{"spread", "spread", subjectKueue, "spread"},
	{"drain", "drain", subjectKueue, "drain"},
	{"idle", "idle", subjectKueue, "idle"},
	{"release", "release", subjectKueue, "release"},
	{"release-strict", "release", subjectKueueStrict, "release"},
	{"memory", "memory", subjectKueue, "memory"},
	{"cpu", "cpu", subjectKueue, "cpu"},
	{"burst-limit", "burst", subjectLimit, "burst"},
}

// sidelines are only printed.
var sidelines = []pairing{
	{"burst-limit-bare", "burst", subjectBareLimit, "burst"},
	{"drain-limit", "drain", subjectLimit, "drain"},
	{"scale-30-burst", "scale-30", subjectOurs, "burst"},
	{"scale-1000-burst", "scale-1000", subjectOurs, "burst"},
}

// A comparison is a row of bench.json. An advantage above 1 means that we are better.
type comparison struct {
	Scenario  string    `json:"scenario"`
	Advantage float64   `json:"advantage"` // the ratio of the two medians
	ByRound   []float64 `json:"byRound"`
	Against   string    `json:"against"`
	Unit      unit      `json:"unit"`
	Ours      float64   `json:"ours"`
	Theirs    float64   `json:"theirs"`
}

// compare returns a comparison for each pairing whose two sides were measured.
func (r results) compare(pairings []pairing) []comparison {
	var rows []comparison
	for _, p := range pairings {
		ours, theirs := r.find(p.figure, subjectOurs), r.find(p.peerFigure, p.peer)
		if ours == nil || theirs == nil {
			continue
		}
		row := comparison{Scenario: p.name, Against: p.peer, Unit: ours.unit, Ours: median(ours.values), Theirs: median(theirs.values)}
		row.Advantage = ours.unit.advantage(row.Ours, row.Theirs)
		for round := range min(len(ours.values), len(theirs.values)) {
			row.ByRound = append(row.ByRound, ours.unit.advantage(ours.values[round], theirs.values[round]))
		}
		rows = append(rows, row)
	}
	return rows
}

func (u unit) advantage(ours, theirs float64) float64 {
	if u == perSecond {
		return ours / theirs
	}
	return theirs / ours
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// p99 is the nearest-rank 99th percentile.
func p99(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[int(math.Ceil(0.99*float64(len(sorted))))-1]
}
