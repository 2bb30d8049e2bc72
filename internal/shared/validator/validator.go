// Package validator checks values against the JSON Schema of a declared
// parameter. The config loader and the runtime share it, so a schema that loads
// is one that the server can enforce.
package validator

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/shared/format"
)

// maxSteps limits how many subschemas are applied to one value. With a recursive
// oneOf, that number can double with each level of nesting in the value.
const maxSteps = 200_000

var errTooComplex = errors.New("is too large or too deeply nested to check against its schema; send less")

// Schema is a compiled JSON Schema 2020-12. It is safe for concurrent use.
type Schema struct {
	compiled *jsonschema.Schema
	mu       sync.Mutex // guards steps, so one value is checked at a time
	steps    stepCounter
}

// stepCounter is an extension that the library runs for every subschema that it
// applies. The library cannot be cancelled, so the counter stops it with a panic.
type stepCounter int

func (c *stepCounter) Validate(*jsonschema.ValidatorContext, any) {
	*c++
	if *c > maxSteps {
		panic(errTooComplex)
	}
}

// Compile compiles a schema, and fetches nothing. toGo converts each of the
// schema's patterns to Go's syntax.
func Compile(text string, toGo func(pattern string) (string, error)) (*Schema, error) {
	const location = "mcpgen:///parameter.json"
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	if hasHugeNumber(document) {
		return nil, errHugeNumber
	}
	s := &Schema{}
	compiler := NewCompiler(toGo)
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL:     "mcpgen:///steps",
		Compile: func(*jsonschema.CompilerContext, map[string]any) (jsonschema.SchemaExt, error) { return &s.steps, nil },
	})
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	s.compiled, err = compiler.Compile(location)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if failure, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return nil, errors.New(describe("$", document, causes(failure))[0])
		}
	}
	return s, err
}

// NewCompiler returns a compiler that fetches nothing, and that gives patterns
// and formats the meaning that they have in generated code.
func NewCompiler(toGo func(pattern string) (string, error)) *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) {
		goSyntax, err := toGo(pattern)
		if err != nil {
			return nil, err
		}
		return regexp.Compile(goSyntax)
	})
	compiler.AssertFormat()
	for _, name := range format.Names() {
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(v any) error {
			if text, ok := v.(string); ok && !format.Valid(name, []byte(text)) {
				return errors.New("it is malformed")
			}
			return nil
		}})
	}
	return compiler
}

// Check checks a JSON value. Each line of its error starts with the JSON path of
// a problem, whose first part is root.
//
// A host in a strict mode sends null for a property that it means to leave out. So
// if the only problems are null properties, Check removes them and returns the rest.
// Otherwise it returns the value as it was given.
func (s *Schema) Check(root, text string) (string, error) {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil && hasHugeNumber(value) {
		err = errHugeNumber
	}
	if err == nil {
		err = s.validate(value)
	}
	failure, invalid := errors.AsType[*jsonschema.ValidationError](err)
	switch {
	case err == nil:
		return text, nil
	case !invalid:
		return "", fmt.Errorf("%s: %w", root, err)
	}
	problems := describe(root, value, causes(failure))
	if nulls, ok := refusedNulls(value, failure); ok {
		for _, null := range nulls {
			delete(null.object, null.key)
		}
		if s.validate(value) == nil {
			cleaned, err := json.Marshal(value)
			return string(cleaned), err
		}
	}
	return "", errors.New(strings.Join(problems, "\n"))
}

func (s *Schema) validate(value any) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps = 0
	defer func() {
		if s.steps > maxSteps {
			_ = recover()
			err = errTooComplex
		}
	}()
	return s.compiled.Validate(value)
}

var errHugeNumber = errors.New("has a number with over 400 digits, or an exponent over 999")

// hasHugeNumber finds a number such as 1e999999, which the library would expand in memory to compare it.
func hasHugeNumber(value any) bool {
	switch v := value.(type) {
	case json.Number:
		digits, exponent, _ := strings.Cut(strings.ToLower(v.String()), "e")
		return len(digits) > 400 || len(strings.TrimLeft(exponent, "+-0")) > 3
	case []any:
		return slices.ContainsFunc(v, hasHugeNumber)
	case map[string]any:
		for _, member := range v {
			if hasHugeNumber(member) {
				return true
			}
		}
	}
	return false
}
