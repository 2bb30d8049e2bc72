package schema

import (
	"errors"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/shared/validator"
)

// Finish checks the defaults, examples and enum values of the types given so far against their schemas.
func (c *Checker) Finish() {
	for _, at := range c.annotated {
		b := newBuilder(forExample, at.t)
		field := at.field
		if field == nil {
			field = &model.Field{Type: at.t}
		}
		compiled, err := compile(b.finish(b.field(field, at.t)).JSON)
		if err != nil {
			// The faulty keyword has been reported where it was written, or Schema will report it.
			continue
		}
		t, pos := at.t.Held(), position(at)
		check := func(what, fix string, values ...*jsontree.Value) {
			for _, value := range values {
				if err := validate(compiled, value); err != nil {
					c.Diagnostics.Errorf(pos, "%s %s breaks its own schema (%s); %s", what, value, cause(err), fix)
				}
			}
		}
		if t.Keywords.Default != nil {
			check("the default", "change the default or the constraint", t.Keywords.Default)
		}
		if at.field != nil && c.defaults.isEndless(at.field) {
			c.Diagnostics.Errorf(pos, "the default %s leaves out a field whose default leads back to it, "+
				"so filling it in would never end; remove one of them", t.Keywords.Default)
		}
		check("the example", "change the example or the constraint", t.Keywords.Examples...)
		check("the enum value", "remove the value, or change the constraint", t.Keywords.Enum...)
	}
	c.annotated = nil
}

// Schema checks a finished schema against JSON Schema's metaschema.
func (c *Checker) Schema(schema *jsontree.Value, pos diag.Position) {
	if _, err := compile(schema); err != nil {
		c.Diagnostics.Errorf(pos, "the schema is not valid JSON Schema: %s", cause(err))
	}
}

// compile builds a validator that treats patterns and formats as the runtime does.
func compile(schema *jsontree.Value) (*jsonschema.Schema, error) {
	const location = "mcpgen:///schema.json"
	document, err := decode(schema)
	if err != nil {
		return nil, err
	}
	compiler := validator.NewCompiler(pattern.ToGo)
	compiler.AssertContent()
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	return compiler.Compile(location)
}

func validate(compiled *jsonschema.Schema, value *jsontree.Value) error {
	decoded, err := decode(value)
	if err != nil {
		return err
	}
	return compiled.Validate(decoded)
}

// decode returns a value as the validator takes it.
func decode(v *jsontree.Value) (any, error) {
	if hasVastNumber(v) {
		return nil, errors.New("a number's exponent is too large")
	}
	return jsonschema.UnmarshalJSON(strings.NewReader(v.String()))
}

// hasVastNumber finds a number that big.Rat refuses, such as 1e9999999. The validator would panic on it.
func hasVastNumber(v *jsontree.Value) bool {
	if v.Kind() == jsontree.Number {
		_, ok := new(big.Rat).SetString(v.String())
		return !ok
	}
	return slices.ContainsFunc(v.Items(), hasVastNumber) ||
		slices.ContainsFunc(v.Members(), func(m jsontree.Member) bool { return hasVastNumber(m.Value) })
}

// cause returns the innermost reason of a validation error, on one line.
func cause(err error) string {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = invalid.Err
	}
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		for len(failure.Causes) > 0 {
			failure = failure.Causes[0]
		}
		if text := boundCause(failure.ErrorKind); text != "" {
			return strings.TrimPrefix(strings.Join(failure.InstanceLocation, "/")+": "+text, ": ")
		}
		err = failure
	}
	return strings.TrimPrefix(strings.Join(strings.Fields(err.Error()), " "), "at '': ")
}

// boundCause describes a broken bound with exact digits. The validator would round it, in scientific notation.
func boundCause(failure jsonschema.ErrorKind) string {
	digits := func(r *big.Rat) string {
		places, _ := r.FloatPrec()
		return r.FloatString(places)
	}
	switch f := failure.(type) {
	case *kind.Minimum:
		return "the minimum is " + digits(f.Want)
	case *kind.Maximum:
		return "the maximum is " + digits(f.Want)
	case *kind.ExclusiveMinimum:
		return "it must be more than " + digits(f.Want)
	case *kind.ExclusiveMaximum:
		return "it must be less than " + digits(f.Want)
	case *kind.MultipleOf:
		return "it must be a multiple of " + digits(f.Want)
	}
	return ""
}
