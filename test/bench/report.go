package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// print writes a table of every figure, and one of the ratios.
func (r results) print(out io.Writer) error {
	var figures, columns []string
	units := map[string]unit{}
	for _, s := range r {
		if !slices.Contains(figures, s.figure) {
			figures = append(figures, s.figure)
		}
		if !slices.Contains(columns, s.subject) {
			columns = append(columns, s.subject)
		}
		units[s.figure] = s.unit
	}

	lines := []string{"", "MEDIAN (RANGE)\tUNIT\t" + strings.ToUpper(strings.Join(columns, "\t"))}
	for _, figure := range figures {
		cells := []string{figure, string(units[figure])}
		for _, subject := range columns {
			cell := "-"
			if s := r.find(figure, subject); s != nil {
				cell = withRange(median(s.values), s.values)
			}
			cells = append(cells, cell)
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	if rows := r.compare(slices.Concat(headlines, sidelines)); len(rows) > 0 {
		lines = append(lines, "", "COMPARISON\tAGAINST\tADVANTAGE (RANGE BY ROUND)")
		for _, row := range rows {
			lines = append(lines, row.Scenario+"\t"+row.Against+"\t"+withRange(row.Advantage, row.ByRound))
		}
	}

	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	_, err := fmt.Fprintln(table, strings.Join(lines, "\n"))
	return errors.Join(err, table.Flush())
}

func withRange(middle float64, values []float64) string {
	if len(values) == 1 {
		return number(middle)
	}
	return fmt.Sprintf("%s (%s-%s)", number(middle), number(slices.Min(values)), number(slices.Max(values)))
}

// number shows about three digits, and never an exponent.
func number(value float64) string {
	decimals := 2
	switch {
	case value >= 100:
		decimals = 0
	case value >= 10:
		decimals = 1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// save writes bench.json and bench.svg, unless nothing was compared.
func (r results) save(dir string) error {
	rows := r.compare(headlines)
	if len(rows) == 0 {
		return nil
	}
	data, err := json.MarshalIndent(rows, "", "  ")
	if err != nil {
		return err
	}
	svg, err := chart(rows)
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "bench.json"), append(data, '\n'), 0o600),
		os.WriteFile(filepath.Join(dir, "bench.svg"), svg, 0o600),
	)
}
