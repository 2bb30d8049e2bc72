// Package scripttool runs a config's JavaScript tools, on goja. Each call has
// an interpreter of its own, which can reach nothing but the config's backend.
//
// The interpreters run in worker processes, because a script can make goja
// overflow the Go stack or use any amount of memory. A worker is a second copy
// of the running program, which this package takes over before main starts.
// If that copy does not start, scripts run inside the server, with a warning.
package scripttool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"sync"

	"github.com/dop251/goja"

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
		t.program = sync.OnceValues(func() (*goja.Program, error) {
			worker.LimitRegexps(opts.ScriptTimeout)
			return worker.Compile(t.Script)
		})
		set.Funcs[t.Name] = t.call
	}
	if len(setup.Scripts) == 0 {
		return nil
	}
	set.Closers = append(set.Closers, workers)
	workers.open(ctx)
	return nil
}

type tool struct {
	spec.Tool
	// program compiles the script to run inside the server. That changes a
	// setting of the whole process, so it waits until a call has no worker.
	program func() (*goja.Program, error)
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
	outcome, err := t.execute(ctx, args.JSON())
	if err != nil {
		return run.Result{}, err
	}
	if outcome.Error != "" {
		return run.Result{}, errors.New(outcome.Error)
	}
	return run.Result{JSON: outcome.JSON}, nil
}

// execute runs the script within its limits, and makes its HTTP requests for it.
func (t *tool) execute(ctx context.Context, args string) (outcome worker.Report, err error) {
	process, err := t.workers.take(ctx, t.opts.ScriptTimeout)
	if err != nil {
		return outcome, err
	}
	reusable := false
	defer func() { t.workers.release(process, reusable) }()

	// The script's time starts here, so it does not include waiting for a worker.
	tooSlow := fmt.Errorf("the script was stopped at its time limit of %v", t.opts.ScriptTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, t.opts.ScriptTimeout, tooSlow)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	fetch := t.limitedFetch(ctx, stop)
	if process == nil {
		outcome, err = t.runInProcess(ctx, args, fetch)
	} else {
		outcome, err = process.run(ctx, worker.Job{Tool: t.Name, Args: args}, t.opts.MaxScriptBytes, fetch)
	}
	// A script may have caught the error of a request that a limit cut short.
	err = cmp.Or(context.Cause(ctx), err)
	reusable = err == nil
	return outcome, err
}

func (t *tool) runInProcess(ctx context.Context, args string, fetch worker.Fetch) (worker.Report, error) {
	program, err := t.program()
	if err != nil {
		return worker.Report{}, err
	}
	return worker.RunInProcess(ctx, program, args, t.opts.MaxScriptBytes, fetch)
}

// limitedFetch returns the function that makes the requests of one run. It calls stop if there are too many.
func (t *tool) limitedFetch(ctx context.Context, stop context.CancelCauseFunc) worker.Fetch {
	calls := 0
	return func(report worker.Report) worker.Response {
		calls++
		if calls > t.opts.MaxScriptCalls {
			stop(fmt.Errorf("the script was stopped at its limit of %d API calls", t.opts.MaxScriptCalls))
		}
		if err := context.Cause(ctx); err != nil {
			return worker.Response{Error: err.Error()}
		}
		if report.UnknownOptions != nil {
			t.warnOfOptions.Do(func() {
				slog.WarnContext(ctx, "a script gives api options that have no effect; the options are headers, body and link",
					"tool", t.Name, "ignored", report.UnknownOptions)
			})
		}
		return t.fetch(ctx, *report.Request)
	}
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
