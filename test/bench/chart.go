package main

import (
	"bytes"
	_ "embed"
	"html/template"
	"math"
	"slices"
)

//go:embed chart.svg.tmpl
var chartSource string

var chartTemplate = template.Must(template.New("chart").Funcs(template.FuncMap{"number": number}).Parse(chartSource))

// The plot's place in the picture, in pixels.
const (
	plotLeft, plotWidth = 130, 400
	plotTop, rowHeight  = 84, 30
)

type bar struct {
	comparison
	Y, Left, Width, RangeLeft, RangeRight int
}

type tick struct {
	X     int
	Ratio float64
}

// chart draws each advantage as a bar from 1, on a logarithmic axis.
func chart(rows []comparison) ([]byte, error) {
	lowest, highest := -1.0, 1.0 // powers of two
	for _, row := range rows {
		lowest = min(lowest, math.Floor(math.Log2(slices.Min(row.ByRound))))
		highest = max(highest, math.Ceil(math.Log2(slices.Max(row.ByRound))))
	}
	x := func(ratio float64) int {
		return plotLeft + int(math.Round(plotWidth*(math.Log2(ratio)-lowest)/(highest-lowest)))
	}

	var ticks []tick
	for power := lowest; power <= highest; power++ {
		ticks = append(ticks, tick{x(math.Exp2(power)), math.Exp2(power)})
	}
	bars := make([]bar, len(rows))
	for i, row := range rows {
		left, right := x(min(1, row.Advantage)), x(max(1, row.Advantage))
		bars[i] = bar{row, plotTop + i*rowHeight, left, right - left, x(slices.Min(row.ByRound)), x(slices.Max(row.ByRound))}
	}

	bottom := plotTop + len(rows)*rowHeight - rowHeight/2
	var svg bytes.Buffer
	err := chartTemplate.Execute(&svg, map[string]any{"Bars": bars, "Ticks": ticks, "Bottom": bottom, "Height": bottom + 70})
	return svg.Bytes(), err
}
