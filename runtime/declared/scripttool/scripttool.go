// Package scripttool runs a config's JavaScript tools, on goja. Each call has
// an interpreter of its own, which can reach nothing but the config's backend.
//
// The interpreters run in worker processes, because a script can make goja
// overflow the Go stack or use any amount of memory. A worker is a second copy
// of the running program, which this package takes over before main starts.
package scripttool

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"sync"

	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/backend"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/scripttool/internal/worker"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Open is the [declared.Kind] of script tools. Only generated code uses it.
func Open(ctx context.Context, config *spec.Config, opts declared.Options, set *run.Set) error {
	if err := backend.Open(config, opts, set); err != nil {
		return err
	}
	setup := worker.Setup{Scripts: map[string]string{}, MaxBytes: opts.MaxScriptBytes}
	workers := newPool(setup, opts.MaxScriptWorkers)
	for _, declaration := range config.Tools {
		if declaration.Script == "" {
			continue
		}
		if _, err := worker.Compile(declaration.Script); err != nil {
			return fmt.Errorf("tool %q: %w", declaration.Name, err)
		}
		setup.Scripts[declaration.Name] = declaration.Script
		t := &tool{Tool: declaration, opts: opts, config: &config.Backend, backend: set.Backend, workers: workers}
		set.Funcs[t.Name] = t.call
	}
	if len(setup.Scripts) == 0 {
		return nil
	}
	set.Closers = append(set.Closers, workers)
	return workers.open(ctx)
}

type tool struct {
	spec.Tool
	opts    declared.Options
	config  *spec.Backend
	backend run.Backend
	workers *pool

	warnOfOptions sync.Once
}

func (t *tool) call(ctx context.Context, in run.Input) (run.Result, error) {
	var args run.Object
	for i, p := range t.Params {
		if isRounded(in.Args[i]) {
			err := fmt.Errorf("$.%s: a script cannot hold an integer past 2^53 exactly", p.Name)
			return run.Result{}, runtime.InvalidArguments(err)
		}
		if !in.Args[i].IsAbsent() {
			args.Add(p.Name, in.Args[i])
		}
	}
	process, err := t.workers.take(ctx, t.opts.ScriptTimeout)
	if err != nil {
		return run.Result{}, err
	}

	// The script's time starts here, so it does not include waiting for a worker.
	tooSlow := fmt.Errorf("the script was stopped at its time limit of %v", t.opts.ScriptTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, t.opts.ScriptTimeout, tooSlow)
	defer cancel()
	reusable := false
	defer func() { t.workers.release(process, reusable) }()
	stopKill := context.AfterFunc(ctx, process.kill)
	outcome, err := t.execute(ctx, process, args.JSON())
	if !stopKill() || ctx.Err() != nil {
		return run.Result{}, context.Cause(ctx)
	}
	if err != nil {
		return run.Result{}, err
	}
	reusable = true
	if outcome.Error != "" {
		return run.Result{}, errors.New(outcome.Error)
	}
	return run.Result{JSON: outcome.JSON}, nil
}

// execute runs the script in a worker, and makes its HTTP requests for it.
// After an error the worker may still be running the script.
func (t *tool) execute(ctx context.Context, process *process, args string) (worker.Report, error) {
	report, err := process.exchange(worker.Job{Tool: t.Name, Args: args})
	for calls := 1; err == nil && report.Request != nil; calls++ {
		if calls > t.opts.MaxScriptCalls {
			return report, fmt.Errorf("the script was stopped at its limit of %d API calls", t.opts.MaxScriptCalls)
		}
		if report.UnknownOptions != nil {
			t.warnOfOptions.Do(func() {
				slog.WarnContext(ctx, "a script gives api options that have no effect; the options are headers, body and link",
					"tool", t.Name, "ignored", report.UnknownOptions)
			})
		}
		report, err = process.exchange(t.fetch(ctx, *report.Request))
	}
	if err != nil {
		return report, process.whyEnded(t.opts.MaxScriptBytes)
	}
	return report, nil
}

func (t *tool) fetch(ctx context.Context, request run.Request) worker.Response {
	request.Tool = t.Name
	for name := range request.Header {
		if err := safeurl.CheckHeader(t.config, &t.Tool, name); err != nil {
			return worker.Response{Error: fmt.Sprintf("the header %q %v, so a script cannot set it", name, err)}
		}
	}
	result, err := t.backend.Do(ctx, request)
	if err != nil {
		return worker.Response{Error: err.Error()}
	}
	return worker.Response{Result: result}
}

// isRounded reports whether JavaScript would change an integer, which as an ID
// would name another record.
func isRounded(v run.Value) bool {
	const maxExact = 1 << 53
	if v.Kind != spec.Integer {
		return slices.ContainsFunc(v.Items, isRounded)
	}
	n, _ := strconv.ParseInt(v.Text, 10, 64)
	return n > maxExact || n < -maxExact
}
