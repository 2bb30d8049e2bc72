// Package scripttool runs a config's JavaScript tools, on goja. Each call has
// an interpreter of its own, whose only way out is the config's backend.
package scripttool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/mcpgen/mcpgen/internal/shared/jsbody"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/backend"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Open is the [declared.Kind] of script tools. Only generated code uses it.
func Open(_ context.Context, config *spec.Config, opts declared.Options, set *run.Set) error {
	if err := backend.Open(config, opts, set); err != nil {
		return err
	}
	limitRegexps(opts.ScriptTimeout)
	guards, err := goja.Compile("guards", guardSource, true)
	if err != nil {
		return err
	}
	for _, declaration := range config.Tools {
		if declaration.Script == "" {
			continue
		}
		program, err := jsbody.Compile(declaration.Script)
		if err != nil {
			return fmt.Errorf("tool %q: %w", declaration.Name, err)
		}
		t := &tool{Tool: declaration, program: program, guards: guards, opts: opts, backend: set.Backend}
		set.Funcs[t.Name] = t.call
	}
	return nil
}

type tool struct {
	spec.Tool
	program, guards *goja.Program
	opts            declared.Options
	backend         run.Backend
}

func (t *tool) call(ctx context.Context, in run.Input) (run.Result, error) {
	tooSlow := fmt.Errorf("the script was stopped at its time limit of %v", t.opts.ScriptTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, t.opts.ScriptTimeout, tooSlow)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	var object run.Object
	for i, p := range t.Params {
		if isRounded(in.Args[i]) {
			return run.Result{}, runtime.InvalidArguments(fmt.Errorf("$.%s: a script cannot hold an integer past 2^53 exactly", p.Name))
		}
		if in.Args[i].Kind != "" {
			object.Add(p.Name, in.Args[i])
		}
	}
	s := &script{tool: t, ctx: ctx, stop: stop, vm: goja.New(), memory: watchMemory(t.opts.MaxScriptBytes)}
	type outcome struct {
		json string
		err  error
	}
	done := make(chan outcome, 1)
	samples := time.NewTicker(sampleInterval)
	defer samples.Stop()
	// A built-in function cannot be interrupted, so the call does not wait for one.
	go func() {
		json, err := s.run(object.JSON())
		done <- outcome{json, err}
	}()
	for {
		select {
		case o := <-done:
			if ctx.Err() == nil {
				return run.Result{JSON: []byte(o.json)}, o.err
			}
		case <-samples.C:
			if s.memory.exceeded() {
				s.outOfMemory()
			}
		case <-ctx.Done():
			s.vm.Interrupt(nil)
			return run.Result{}, context.Cause(ctx)
		}
	}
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

// script is one run.
type script struct {
	*tool
	ctx              context.Context
	stop             context.CancelCauseFunc
	vm               *goja.Runtime
	parse, stringify goja.Callable
	calls            int
	memory           *memoryWatch
	// unhandled holds the rejected promises that nothing has looked at.
	unhandled map[*goja.Promise]bool
}

// abort ends the run in a way that no catch can see.
func (s *script) abort(format string, args ...any) {
	s.stop(fmt.Errorf("the script was stopped at its limit of "+format, args...))
	s.vm.Interrupt(nil)
}

func (s *script) outOfMemory() { s.abort("%.6g MiB of memory", float64(s.opts.MaxScriptBytes)/(1<<20)) }

func (s *script) run(args string) (json string, err error) {
	defer func() {
		// This goroutine is not the server's, which would contain a panic.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the script's interpreter failed: %v", fault)
		}
	}()
	value, err := s.evaluate(args)
	if err == nil {
		json, err = s.toSendable(value, "the script's result")
	}
	if _, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return "", fmt.Errorf("the script was stopped at its limit of %d nested calls", maxCallDepth)
	}
	if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		return "", s.failed(thrown.Value())
	}
	return json, err
}

func (s *script) failed(thrown goja.Value) error {
	text := "a value with no text was thrown"
	_ = s.vm.Try(func() { text = thrown.String() }) // its toString may throw too
	if object, ok := thrown.(*goja.Object); ok && object.ClassName() != "Error" {
		if json, err := s.toJSON(object); err == nil {
			text = json
		}
	}
	return errors.New("the script failed: " + text)
}

func (s *script) evaluate(args string) (goja.Value, error) {
	s.vm.SetMaxCallStackSize(maxCallDepth)
	s.vm.SetParserOptions(parser.WithDisableSourceMaps) // or eval could read files
	s.unhandled = map[*goja.Promise]bool{}
	s.vm.SetPromiseRejectionTracker(func(p *goja.Promise, operation goja.PromiseRejectionOperation) {
		s.unhandled[p] = operation == goja.PromiseRejectionReject
	})
	builtIn := s.vm.Get("JSON").ToObject(s.vm)
	s.parse, _ = goja.AssertFunction(builtIn.Get("parse"))
	s.stringify, _ = goja.AssertFunction(builtIn.Get("stringify"))
	if _, err := s.invoke(s.guards, s.vm.ToValue(s.reserve), s.vm.ToValue(s.checkNesting), s.vm.ToValue(s.checkPattern)); err != nil {
		return nil, err
	}
	arguments, err := s.parse(nil, s.vm.ToValue(args))
	if err != nil {
		return nil, err
	}
	value, err := s.invoke(s.program, arguments, s.api())
	if err != nil {
		return nil, err
	}
	// Requests are answered at once, so all that can happen has happened.
	promise, _ := value.Export().(*goja.Promise)
	switch promise.State() {
	case goja.PromiseStateRejected:
		return nil, s.failed(promise.Result())
	case goja.PromiseStatePending:
		return nil, errors.New("the script awaits a promise that nothing will settle")
	default:
	}
	for rejected, unhandled := range s.unhandled {
		if unhandled {
			return nil, s.failed(rejected.Result())
		}
	}
	return promise.Result(), nil
}

// invoke calls the function that a program evaluates to.
func (s *script) invoke(program *goja.Program, args ...goja.Value) (goja.Value, error) {
	value, err := s.vm.RunProgram(program)
	if err != nil {
		return nil, err
	}
	function, _ := goja.AssertFunction(value)
	return function(goja.Undefined(), args...)
}

// toSendable gives JSON that may leave the script. An error calls the value what.
func (s *script) toSendable(value goja.Value, what string) (string, error) {
	json, err := s.toJSON(value)
	if err != nil || run.IsJSON([]byte(json)) {
		return json, err
	}
	if json = wellFormed(json); !run.IsJSON([]byte(json)) {
		return json, errors.New(what + " is nested too deeply")
	}
	return json, nil
}

func (s *script) toJSON(value goja.Value) (string, error) {
	json, err := s.stringify(nil, value)
	// A replacer is slow, and only an empty object can be hiding something.
	if err == nil && strings.Contains(json.String(), "{}") {
		json, err = s.stringify(nil, value, s.vm.ToValue(s.replaceOpaque))
	}
	if err != nil || goja.IsUndefined(json) {
		return "null", err
	}
	return json.String(), nil
}

// replaceOpaque is a replacer for the objects whose content JSON.stringify
// cannot see. An error becomes its text, and the others throw.
func (s *script) replaceOpaque(call goja.FunctionCall) goja.Value {
	value := call.Argument(1)
	object, ok := value.(*goja.Object)
	if _, function := goja.AssertFunction(value); !ok || function {
		return value
	}
	kind, tag := object.ClassName(), object.GetSymbol(goja.SymToStringTag)
	switch {
	case tag == nil && kind != "Error" && kind != "RegExp", len(object.Keys()) > 0:
		return value
	case kind == "Error":
		return object.ToString()
	case tag != nil:
		kind = tag.String()
	}
	panic(s.vm.NewTypeError("%s has no JSON; convert it, as with Array.from, Object.fromEntries or String", kind))
}
