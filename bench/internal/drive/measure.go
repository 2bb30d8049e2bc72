package drive

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"
)

// MaxTime is the largest allowed Budget.Time.
const MaxTime = serverTimeout / 2

// serverTimeout is how long any one server may run.
const serverTimeout = time.Minute

// Load says how a workload is sent.
type Load struct {
	Workload Workload
	HTTP     bool
	// InFlight is the number of concurrent calls. Over HTTP it is also the number of connections.
	InFlight int
}

// Sample holds the measurements of one process under one load.
type Sample struct {
	// CPU and Allocations are measured in the server, per call.
	CPU         time.Duration
	Allocations float64
	P50, P99    time.Duration
	PeakBytes   int
	// Answer is the reply in a normalized form, so that different servers' replies can be compared.
	Answer string
}

// Measure starts a server, checks its answers, warms it with a quarter of the
// budget, and then measures it.
func Measure(ctx context.Context, server Server, load Load, budget Budget) (sample Sample, err error) {
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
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
	sample, err = measureLoad(p, func() ([]time.Duration, error) { return repeat(t, load.Workload, first, budget) })
	sample.Answer = answer
	return sample, err
}

func measureLoad(p *process, load func() (latencies []time.Duration, err error)) (Sample, error) {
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

// repeat sends the workload until the budget is spent, and returns the latencies.
// Every reply must equal first, except for its id.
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
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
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
	took = time.Since(began)
	if err == nil {
		_, err = list.answer(reply)
	}
	return took, err
}
