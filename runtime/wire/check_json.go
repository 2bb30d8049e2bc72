package wire

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// Check is the generated check of a schema given with json=, or of a part of one.
type Check func(Value) Value

// Never is the Check for the schema false, which refuses every value.
func Never(v Value) Value {
	if v.t == nil {
		return v
	}
	return v.t.fail("is not allowed")
}

// rescan returns a scanner for JSON whose syntax and depth have already been checked.
func rescan(raw []byte) (s jsonscan.Scanner) {
	s.Reset(raw, math.MaxInt)
	return s
}

func elements(array []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		s := rescan(array)
		for ok := s.Array(); ok && s.Item(); {
			ok = yield(s.Raw())
		}
	}
}

func (v Value) members() iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		if v.kind() != jsonscan.Object {
			return
		}
		s := rescan(v.raw)
		s.Object()
		for key, ok := s.Key(); ok && yield(key, s.Raw()); {
			key, ok = s.Key()
		}
	}
}

// passes runs check on raw, and reports whether it found no problem.
func (t *tracker) passes(check Check, raw []byte) bool {
	before := t.failures
	check(t.scalar(raw))
	return t.failures == before
}

var typeNames = [...]string{
	jsonscan.Null: "null", jsonscan.Bool: "boolean", jsonscan.Number: "number",
	jsonscan.String: "string", jsonscan.Array: "array", jsonscan.Object: "object",
}

// Type checks that the value has one of the types that JSON Schema names.
func (v Value) Type(types ...string) Value {
	if v.t == nil || slices.Contains(types, typeNames[v.kind()]) ||
		v.kind() == jsonscan.Number && slices.Contains(types, "integer") && parseDecimal(v.raw).isInteger() {
		return v
	}
	return v.t.expected(describeTypes(types), v.raw)
}

func describeTypes(types []string) string {
	described := make([]string, len(types))
	for i, name := range types {
		switch name {
		case "null":
			described[i] = name
		case "integer", "array", "object":
			described[i] = "an " + name
		default:
			described[i] = "a " + name
		}
	}
	return strings.Join(described, " or ")
}

func (v Value) has(name string) bool {
	for key := range v.members() {
		if string(key) == name {
			return true
		}
	}
	return false
}

// Required checks that an object has the keys.
func (v Value) Required(keys ...string) Value {
	for _, key := range keys {
		if v.kind() == jsonscan.Object && !v.has(key) {
			v.t.pushObject(0)
			v.t.top().key = key
			v.t.fail(missing)
			v.t.pop()
		}
	}
	return v
}

func (v Value) eachMember(visit func(key, value []byte)) Value {
	if v.kind() != jsonscan.Object {
		return v
	}
	v.t.pushObject(0)
	for key, value := range v.members() {
		v.t.top().key = shorten(key)
		visit(key, value)
		if v.t.full() && v.t.trials == 0 {
			break
		}
	}
	v.t.pop()
	return v
}

// Property checks one member of an object, if it is there.
func (v Value) Property(name string, check Check) Value {
	return v.eachMember(func(key, value []byte) {
		if string(key) == name {
			check(v.t.scalar(value))
		}
	})
}

// AdditionalProperties checks the members of an object other than the declared ones.
func (v Value) AdditionalProperties(check Check, declared ...string) Value {
	return v.eachMember(func(key, value []byte) {
		if !slices.Contains(declared, string(key)) {
			check(v.t.scalar(value))
		}
	})
}

// PropertyNames checks each key of an object.
func (v Value) PropertyNames(check Check) Value {
	return v.eachMember(func(key, _ []byte) { check(v.t.scalar(jsonscan.AppendString(nil, key))) })
}

func (v Value) countMembers() (n int) {
	for range v.members() {
		n++
	}
	return n
}

// MinProperties checks that an object has at least n members.
func (v Value) MinProperties(n int) Value {
	if v.kind() != jsonscan.Object {
		return v
	}
	return v.atLeast(n, v.countMembers(), "key")
}

// MaxProperties checks that an object has at most n members.
func (v Value) MaxProperties(n int) Value {
	if v.kind() != jsonscan.Object {
		return v
	}
	return v.atMost(n, v.countMembers(), "key")
}

// Items checks the first elements of an array with prefix, one each, and the
// others with rest, which may be nil.
func (v Value) Items(rest Check, prefix ...Check) Value {
	if v.kind() != jsonscan.Array {
		return v
	}
	v.t.pushArray(0)
	for item := range elements(v.raw) {
		v.t.top().index++
		check := rest
		if i := v.t.top().index; i < len(prefix) {
			check = prefix[i]
		}
		if check == nil || v.t.full() && v.t.trials == 0 {
			break
		}
		check(v.t.scalar(item))
	}
	v.t.pop()
	return v
}

// matches counts the checks that the value passes, and reports no problem.
func (v Value) matches(checks ...Check) (n int) {
	before := v.t.failures
	v.t.trials++
	for _, check := range checks {
		check(v)
		if v.t.failures == before {
			n++
		}
		v.t.failures = before
	}
	v.t.trials--
	return n
}

// AnyOf checks that the value passes at least one of the checks.
func (v Value) AnyOf(checks ...Check) Value {
	if v.t != nil && v.matches(checks...) == 0 {
		return v.t.expected("a value that fits one of its schema's "+counted(len(checks), "alternative"), v.raw)
	}
	return v
}

// OneOf checks that the value passes exactly one of the checks.
func (v Value) OneOf(checks ...Check) Value {
	if v.t == nil {
		return v
	}
	if n := v.matches(checks...); n != 1 {
		const problem = "expected a value that fits exactly one of its schema's alternatives, but it fits "
		return v.t.fail(problem + strconv.Itoa(n))
	}
	return v
}

// Not checks that the value fails check.
func (v Value) Not(check Check) Value {
	if v.t != nil && v.matches(check) == 1 {
		return v.t.fail(describe(v.raw) + " is ruled out by the schema")
	}
	return v
}
