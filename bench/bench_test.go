package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/bench/internal/drive"
	"github.com/mcpgen/mcpgen/bench/internal/generator"
	"github.com/mcpgen/mcpgen/bench/internal/scratch"
)

func newModule(t *testing.T) *scratch.Module {
	t.Helper()
	module, err := scratch.New(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func TestServers(t *testing.T) {
	module, p := newModule(t), fullPlan()
	p.rounds, p.budget = 1, drive.Budget{Calls: 20, Time: time.Second}
	r, err := p.measure(t.Context(), module) // This fails if an answer is wrong, or if two disagree.
	if err != nil {
		t.Fatal(err)
	}
	named := map[string]drive.Server{}
	for _, s := range p.servers {
		named[s.name] = s.in(module)
	}

	t.Run("allocations", func(t *testing.T) {
		// The fractions allow for occasional allocations, such as starting a worker or refilling a pool.
		limits := map[string]float64{
			"stdio small": 3.5, "stdio small, one at a time": 3.5, "stdio nested": 18, "stdio list": 3,
			"HTTP small": 38, "HTTP nested": 52,
		}
		for _, row := range p.rows {
			sample, err := drive.Measure(t.Context(), named[ours], row.load, drive.Budget{Calls: 3000, Time: drive.MaxTime})
			if err != nil || sample.Allocations > limits[row.name] {
				t.Errorf("%s: %.1f allocations, want at most %v; error: %v", row.name, sample.Allocations, limits[row.name], err)
			}
		}
	})
	t.Run("binary size", func(t *testing.T) {
		if sizes := r.binaryBytes; sizes[ours] >= min(sizes[goSDK], sizes[mcpGo]) {
			t.Errorf("mcpgen's binary is not the smallest: %v", sizes)
		}
	})
	t.Run("every tool is listed", func(t *testing.T) {
		if answer := r.samples[cell{"stdio list", ours}][0].Answer; !strings.HasPrefix(answer, "100 tools\n") {
			t.Errorf("the list starts %.40q", answer)
		}
	})
	t.Run("a server that does not validate is caught", func(t *testing.T) {
		lax := named[mcpGo]
		lax.Validates = true
		_, err := drive.Measure(t.Context(), lax, p.rows[0].load, p.budget)
		if err == nil || !strings.Contains(err.Error(), "was accepted") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("report", func(t *testing.T) {
		if text := r.ratios() + r.figures(); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Error(text)
		}
		var chart struct {
			Rects []struct{} `xml:"rect"`
		}
		if err := xml.Unmarshal(r.chart(), &chart); err != nil || len(chart.Rects) < len(p.rows)*len(p.servers) {
			t.Errorf("the chart has %d shapes; error: %v", len(chart.Rects), err)
		}
	})
}

func TestGenerator(t *testing.T) {
	const tool = `{"name":"tool_N","description":"Does a thing.",` +
		`"inputSchema":{"type":"object","properties":{"text":{"type":"string"}}}}`
	var tools []string
	for _, n := range "abcdefghij" {
		tools = append(tools, strings.Replace(tool, "N", string(n), 1))
	}
	path := filepath.Join(t.TempDir(), "tools.json")
	if err := os.WriteFile(path, []byte(`{"tools":[`+strings.Join(tools, ",")+"]}"), 0o666); err != nil {
		t.Fatal(err)
	}
	r, err := generator.Measure(t.Context(), newModule(t), path, 1)
	if err != nil {
		t.Fatal(err)
	}
	if r.ListsForOne == 0 || r.ListsForMany != r.ListsForOne {
		t.Errorf("go list ran %d times for one package, and %d for ten", r.ListsForOne, r.ListsForMany)
	}
	if text := r.String(); !strings.Contains(text, "regenerate, 100 tools") {
		t.Error(text)
	}
}
