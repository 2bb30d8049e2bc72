package drive

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"
)

// MaxTime is the longest time of a budget.
const MaxTime = patience / 2

// patience is how long any one server may run.
const patience = time.Minute

// Load says how a workload is sent.
type Load struct {
	Workload Workload
	HTTP     bool
	// InFlight is the number of calls under way, and over HTTP that of connections.
	InFlight int
}

// Sample is what one process showed under one load.
type Sample struct {
	// CPU and Allocations are the server's, for each call.
	CPU         time.Duration
	Allocations float64
	P50, P99    time.Duration
	PeakBytes   int
	// Answer is equal for servers that agree.
	Answer string
}

// Measure starts a server, checks its answers, warms it with a quarter of the
// budget, and then measures it.
func Measure(ctx context.Context, server Server, load Load, budget Budget) (sample Sample, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var args []string
	if load.HTTP {
		args = []string{"--http", "127.0.0.1:0"}
	}
	p, err := start(ctx, server, args...)
	if err != nil {
		return sample, err
	}
	defer p.stop(&err)
	var t transport
	if !load.HTTP {
		t = newStdio(p, load.InFlight)
	} else if t, err = dial(ctx, p, load.InFlight); err != nil {
		return sample, err
	}
	if server.Validates {
		if err := checkRefusals(t, load.Workload); err != nil {
			return sample, err
		}
	}
	first, err := once(t, load.Workload)
	if err != nil {
		return sample, err
	}
	answer, err := load.Workload.answer(first)
	if err != nil {
		return sample, err
	}
	if _, err := repeat(t, load.Workload, first, Budget{budget.Calls/4 + 1, budget.Time / 4}); err != nil {
		return sample, err
	}
	sample, err = account(p, func() ([]time.Duration, error) { return repeat(t, load.Workload, first, budget) })
	sample.Answer = answer
	return sample, err
}

func account(p *process, load func() (latencies []time.Duration, err error)) (Sample, error) {
	before, err := p.read()
	if err != nil {
		return Sample{}, err
	}
	latencies, err := load()
	if err != nil {
		return Sample{}, err
	}
	after, err := p.read()
	if err != nil {
		return Sample{}, err
	}
	slices.Sort(latencies)
	calls := len(latencies)
	peak, err := p.peakMemory()
	return Sample{
		CPU:         (after.CPU - before.CPU) / time.Duration(calls),
		Allocations: float64(after.Allocations-before.Allocations) / float64(calls),
		P50:         latencies[calls/2],
		P99:         latencies[calls*99/100],
		PeakBytes:   peak,
	}, err
}

func checkRefusals(t transport, w Workload) error {
	for _, bad := range w.bad {
		reply, err := once(t, bad)
		if err == nil {
			err = checkRefused(reply)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func once(t transport, w Workload) (reply []byte, err error) {
	_, err = t.load(&run{workload: w, latencies: make([]time.Duration, 1), check: func(got, _ []byte) error {
		reply = bytes.Clone(got)
		return nil
	}})
	return reply, err
}

// repeat returns the latencies of calls whose replies must all be, but for the id, the same as the first.
func repeat(t transport, w Workload, first []byte, budget Budget) ([]time.Duration, error) {
	_, want, err := split(first)
	if err != nil {
		return nil, err
	}
	r := &run{workload: w, latencies: make([]time.Duration, budget.Calls), deadline: time.Now().Add(budget.Time)}
	r.check = func(reply, rest []byte) error {
		if !bytes.Equal(rest, want) {
			return fmt.Errorf("a reply differs from the first: %.500s", reply)
		}
		return nil
	}
	calls, err := t.load(r)
	return r.latencies[:calls], err
}

// ColdStart returns the time from starting a server to having read its list of tools.
func ColdStart(ctx context.Context, server Server) (took time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	list, t := List(), newStdio(&process{}, 1)
	began := time.Now()
	p, err := start(ctx, server)
	if err != nil {
		return 0, err
	}
	defer p.stop(&err)
	t.in = p.stdin
	t.out.Reset(p.stdout)
	reply, err := once(t, list)
	if took = time.Since(began); err == nil {
		_, err = list.answer(reply)
	}
	return took, err
}
