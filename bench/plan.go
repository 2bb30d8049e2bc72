package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/mcpgen/mcpgen/bench/internal/drive"
	"github.com/mcpgen/mcpgen/bench/internal/scratch"
)

const (
	ours            = "mcpgen"
	mounted         = "mcpgen in go-sdk"
	sonic           = "sonic, by hand"
	ioLimit         = "I/O limit"
	goSDK           = "go-sdk"
	mcpGo           = "mcp-go"
	mcpGoValidating = "mcp-go, validating"

	coldStartsPerRound = 5
)

type server struct {
	name, program, colour string
	env                   []string
	validates             bool
}

type row struct {
	name string
	load drive.Load
}

// plan says what to measure, and for how long.
type plan struct {
	servers []server
	rows    []row
	rounds  int
	budget  drive.Budget
	profile bool
}

func fullPlan() plan {
	small, nested := drive.Small(), drive.Nested()
	return plan{
		servers: []server{
			{name: ours, program: "mcpgen", colour: "#0969da", validates: true},
			{name: sonic, program: "onsonic", colour: "#6e7781"},
			{name: ioLimit, program: "iolimit", colour: "#afb8c1"},
			{name: mounted, program: "mounted", colour: "#80b6f2", validates: true},
			{name: goSDK, program: "onsdk", colour: "#d4762c", validates: true},
			{name: mcpGo, program: "onmcpgo", colour: "#b79ae0"},
			{name: mcpGoValidating, program: "onmcpgo", colour: "#8250df", validates: true, env: []string{"BENCH_VALIDATE=1"}},
		},
		rows: []row{
			{"stdio small", drive.Load{Workload: small, InFlight: 32}},
			{"stdio small, one at a time", drive.Load{Workload: small, InFlight: 1}},
			{"stdio nested", drive.Load{Workload: nested, InFlight: 32}},
			{"stdio list", drive.Load{Workload: drive.List(), InFlight: 32}},
			{"HTTP small", drive.Load{Workload: small, HTTP: true, InFlight: 8}},
			{"HTTP nested", drive.Load{Workload: nested, HTTP: true, InFlight: 8}},
		},
	}
}

type cell struct{ row, server string }

type results struct {
	plan
	samples map[cell][]drive.Sample
	// These maps are keyed by server name.
	coldStartMillis map[string][]float64
	binaryBytes     map[string]int64
}

// measure builds the servers and drives them in turn, each in a new process, so
// that a change in the machine's speed affects all of them equally.
func (p plan) measure(ctx context.Context, module *scratch.Module) (*results, error) {
	r := &results{p, map[cell][]drive.Sample{}, map[string][]float64{}, map[string]int64{}}
	if err := r.build(ctx, module); err != nil {
		return nil, err
	}
	for round := range p.rounds {
		log.Printf("round %d of %d", round+1, p.rounds)
		first := round % len(p.servers)
		order := slices.Concat(p.servers[first:], p.servers[:first])
		for _, row := range p.rows {
			if err := r.measureRow(ctx, module, row, order); err != nil {
				return nil, err
			}
		}
		for _, s := range slices.Repeat(order, coldStartsPerRound) {
			took, err := drive.ColdStart(ctx, s.in(module))
			if err != nil {
				return nil, fmt.Errorf("%s, cold start: %w", s.name, err)
			}
			r.coldStartMillis[s.name] = append(r.coldStartMillis[s.name], took.Seconds()*1e3)
		}
	}
	return r, nil
}

func (s server) in(module *scratch.Module) drive.Server {
	return drive.Server{Path: module.Program(s.program), Env: s.env, Validates: s.validates}
}

func (r *results) build(ctx context.Context, module *scratch.Module) error {
	var programs []string
	for _, s := range r.servers {
		programs = append(programs, s.program)
	}
	tags := ""
	if r.profile {
		tags = "profile"
	}
	if err := module.BuildServers(ctx, tags, slices.Compact(programs)...); err != nil {
		return err
	}
	for _, s := range r.servers {
		info, err := os.Stat(module.Program(s.program))
		if err != nil {
			return err
		}
		r.binaryBytes[s.name] = info.Size()
	}
	return nil
}

func (r *results) measureRow(ctx context.Context, module *scratch.Module, row row, order []server) error {
	var agreed string
	for i, s := range order {
		sample, err := drive.Measure(ctx, s.in(module), row.load, r.budget)
		if err != nil {
			return fmt.Errorf("%s, %s: %w", s.name, row.name, err)
		}
		if i > 0 && sample.Answer != agreed {
			return fmt.Errorf("%s: %s answers\n%.1000s\nbut %s answers\n%.1000s",
				row.name, order[0].name, agreed, s.name, sample.Answer)
		}
		agreed = sample.Answer
		at := cell{row.name, s.name}
		r.samples[at] = append(r.samples[at], sample)
	}
	return nil
}
