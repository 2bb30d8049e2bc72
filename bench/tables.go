package main

import (
	"strings"

	"github.com/mcpgen/mcpgen/bench/internal/drive"
	"github.com/mcpgen/mcpgen/bench/internal/report"
)

const megabyte = 1e6

type measure func(drive.Sample) float64

func cpuMicros(s drive.Sample) float64     { return s.CPU.Seconds() * 1e6 }
func p50Micros(s drive.Sample) float64     { return s.P50.Seconds() * 1e6 }
func p99Micros(s drive.Sample) float64     { return s.P99.Seconds() * 1e6 }
func allocations(s drive.Sample) float64   { return s.Allocations }
func peakMegabytes(s drive.Sample) float64 { return float64(s.PeakBytes) / megabyte }

// A line is one row of a table. It returns the measurements of the named server.
type line func(server string) report.Series

func (r *results) line(row string, m measure) line {
	return func(server string) (series report.Series) {
		for _, sample := range r.samples[cell{row, server}] {
			series = append(series, m(sample))
		}
		return series
	}
}

func (r *results) coldStart(server string) report.Series { return r.coldStartMillis[server] }

func (r *results) binarySize(server string) report.Series {
	return report.Series{float64(r.binaryBytes[server]) / megabyte}
}

// ratios compares mcpgen's medians with those of the other servers.
func (r *results) ratios() string {
	table := report.Table{{
		"Ratio of CPU per call", "go-sdk ÷ mcpgen", "mcp-go ÷ mcpgen", "mcpgen ÷ sonic", "mcpgen ÷ I/O limit",
		"go-sdk ÷ mcpgen in go-sdk",
	}}
	add := func(name string, of line) {
		own, sdk := of(ours).Median(), of(goSDK).Median()
		table.Add(name,
			report.Ratio(sdk, own),
			report.Ratio(min(of(mcpGo).Median(), of(mcpGoValidating).Median()), own),
			report.Ratio(own, of(sonic).Median()),
			report.Ratio(own, of(ioLimit).Median()),
			report.Ratio(sdk, of(mounted).Median()))
	}
	for _, row := range r.rows {
		add(row.name, r.line(row.name, cpuMicros))
	}
	add("cold start, elapsed time", r.coldStart)
	return table.String()
}

func (r *results) figures() string {
	program := r.table("The program")
	program.Add("cold start, ms", r.cells(r.coldStart)...)
	program.Add("binary, MB", r.cells(r.binarySize)...)
	return strings.Join([]string{
		r.byRow("CPU per call, µs", cpuMicros),
		r.byRow("Allocations per call", allocations),
		r.byRow("Latency p50, µs", p50Micros),
		r.byRow("Latency p99, µs", p99Micros),
		r.byRow("Peak memory, MB", peakMegabytes),
		program.String(),
	}, "\n")
}

func (r *results) byRow(title string, m measure) string {
	table := r.table(title)
	for _, row := range r.rows {
		table.Add(row.name, r.cells(r.line(row.name, m))...)
	}
	return table.String()
}

func (r *results) table(title string) report.Table {
	headings := []string{title}
	for _, s := range r.servers {
		headings = append(headings, s.name)
	}
	return report.Table{headings}
}

func (r *results) cells(of line) (cells []string) {
	for _, s := range r.servers {
		cells = append(cells, of(s.name).String())
	}
	return cells
}

func (r *results) chart() []byte {
	var panels []report.Panel
	add := func(title, unit string, of line) {
		panel := report.Panel{Title: title, Unit: unit}
		for _, s := range r.servers {
			panel.Bars = append(panel.Bars, report.Bar{Label: s.name, Colour: s.colour, Values: of(s.name)})
		}
		panels = append(panels, panel)
	}
	for _, row := range r.rows {
		add("CPU per call: "+row.name, "µs", r.line(row.name, cpuMicros))
	}
	add("Cold start to the first list", "ms", r.coldStart)
	add("Peak memory: "+r.rows[0].name, "MB", r.line(r.rows[0].name, peakMegabytes))
	return report.Chart("What a server with 100 tools costs",
		"Shorter is better. Bars are medians and lines are ranges; each panel has its own scale, from zero.", panels)
}
