package worker

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/mcpgen/mcpgen/internal/shared/jsbody"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
)

const maxCallDepth = 1000

// Compile returns a program whose value is the script's function.
func Compile(source string) (*goja.Program, error) {
	tree, err := jsbody.Parse(source)
	if err != nil {
		return nil, err
	}
	return goja.CompileAST(tree, false)
}

// script is one run of a script, in an interpreter of its own.
type script struct {
	vm               *goja.Runtime
	program          *goja.Program
	fetch            Fetch
	parse, stringify goja.Callable
	// guards is nil in a worker.
	guards *guards
	// unhandled tells, for each rejected promise, whether it still has no handler.
	unhandled map[*goja.Promise]bool
}

// report runs the script, and returns its result or its error.
func (s *script) report(args string) Report {
	json, err := s.run(args)
	if err != nil {
		return Report{Error: err.Error()}
	}
	return Report{JSON: []byte(json)}
}

func (s *script) run(args string) (json string, err error) {
	defer func() {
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
	if _, err := s.invoke(prelude()); err != nil {
		return nil, err
	}
	if s.guards != nil {
		if err := s.guards.install(s); err != nil {
			return nil, err
		}
	}
	arguments, err := s.parse(nil, s.vm.ToValue(args))
	if err != nil {
		return nil, err
	}
	value, err := s.invoke(s.program, arguments, s.api())
	if err != nil {
		return nil, err
	}
	// api's functions wait for their reply, so a promise that is still pending will never be settled.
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

// toSendable converts a result or a request's data to strict JSON. what names the value in an error.
func (s *script) toSendable(value goja.Value, what string) (string, error) {
	json, err := s.toJSON(value)
	if err != nil || run.IsJSON([]byte(json)) {
		return json, err
	}
	json = wellFormed(json)
	if !run.IsJSON([]byte(json)) {
		return json, errors.New(what + " is nested too deeply")
	}
	return json, nil
}

func (s *script) toJSON(value goja.Value) (string, error) {
	json, err := s.stringify(nil, value)
	// A replacer is slow, and is needed only if something was written as {}, as a Map is.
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
