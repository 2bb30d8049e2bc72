package call

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/schema"
	"github.com/mcpgen/mcpgen/internal/text"
)

// words are a tool's arguments as the user gave them: a JSON object, or else key=value pairs.
type words struct {
	object *jsontree.Value
	pairs  []string
}

// readWords checks the form of the arguments, which needs no server.
func readWords(ctx context.Context, args []string, stdin io.Reader) (words, error) {
	for _, arg := range args {
		if err := checkUTF8(arg); err != nil {
			return words{}, err
		}
	}
	isJSON := func(arg string) bool { return arg == "-" || strings.HasPrefix(strings.TrimSpace(arg), "{") }
	if !slices.ContainsFunc(args, isJSON) {
		for _, arg := range args {
			if strings.Index(arg, "=") < 1 {
				return words{}, fmt.Errorf("%q is not an argument; write key=value, or one JSON object", arg)
			}
		}
		return words{pairs: args}, nil
	}
	if len(args) > 1 {
		return words{}, errors.New("a JSON object must be the only argument; put it in single quotes, or use only key=value")
	}
	data := []byte(args[0])
	if args[0] == "-" {
		var err error
		data, err = interruptible(ctx, func() ([]byte, error) { return io.ReadAll(stdin) })
		if err != nil {
			return words{}, err
		}
	}
	object, err := jsontree.Parse(text.ToUTF8(data))
	switch {
	case err != nil:
		return words{}, fmt.Errorf("the arguments are invalid JSON: %w", err)
	case object.Kind() != jsontree.Object:
		return words{}, fmt.Errorf("the arguments must be a JSON object, not %s", object.Kind())
	}
	return words{object: object}, nil
}

// checkUTF8 refuses text that would reach the server with some of its characters replaced.
func checkUTF8(typed string) error {
	if !utf8.ValidString(typed) {
		return fmt.Errorf("%q is not UTF-8, so JSON cannot hold it; set the terminal's encoding to UTF-8", typed)
	}
	return nil
}

// parse turns the user's words into the arguments object.
func (in input) parse(w words) (*jsontree.Value, error) {
	if w.object != nil {
		return w.object, nil
	}
	arguments := jsontree.NewObject()
	for _, pair := range w.pairs {
		key, word, _ := strings.Cut(pair, "=")
		if err := in.set(arguments, in.shapeOf(in.root), key, word); err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	return arguments, nil
}

// set adds one key=value to an object. The key a.b means b inside a, unless a property has that very name.
func (in input) set(object *jsontree.Value, s shape, key, word string) error {
	outer, inner, dotted := strings.Cut(key, ".")
	if dotted && !slices.Contains(s.propertyNames(), key) && slices.Contains(in.property(s, outer).types(), "object") {
		if !object.Has(outer) {
			object.Set(outer, jsontree.NewObject())
		}
		if object.Get(outer).Kind() != jsontree.Object {
			return fmt.Errorf("%s is already set to %s", outer, object.Get(outer))
		}
		return in.set(object.Get(outer), in.property(s, outer), inner, word)
	}
	value, err := in.read(in.property(s, key), word)
	switch earlier := object.Get(key); {
	case err != nil:
		return err
	case earlier == nil:
		object.Set(key, value)
	case earlier.Kind() == jsontree.Array && value.Kind() == jsontree.Array:
		earlier.Append(value.Items()...)
	default:
		return errors.New("is given twice; only the key of an array can be repeated")
	}
	return nil
}

// read turns a word into a value. It is JSON if that gives an allowed type
// other than string, and otherwise a string or the elements of an array.
func (in input) read(s shape, word string) (*jsontree.Value, error) {
	value, err := readOne(s, word)
	types := s.types()
	switch {
	case slices.Contains(types, "string"), value.Kind() != jsontree.String:
		return value, err
	case !slices.Contains(types, "array"):
		return value, nil // check reports the wrong type.
	}
	element, parts := in.element(s), []string{word}
	// Numbers and booleans have no commas of their own, so ids=1,2 can only mean two elements.
	isScalar := func(name string) bool { return name == "integer" || name == "number" || name == "boolean" }
	if types := element.types(); len(types) == 1 && isScalar(types[0]) {
		parts = strings.Split(word, ",")
	}
	array := jsontree.NewArray()
	for _, part := range parts {
		item, err := readOne(element, part)
		if err != nil {
			return nil, err
		}
		array.Append(item)
	}
	return array, nil
}

func readOne(s shape, word string) (*jsontree.Value, error) {
	types := s.types()
	allows := func(kind jsontree.Kind) bool {
		return slices.ContainsFunc(types, func(name string) bool { return schemadoc.JSONKind(name) == kind.String() })
	}
	value, err := jsontree.Parse([]byte(word))
	if err == nil && value.Kind() != jsontree.String && (len(types) == 0 || allows(value.Kind())) {
		return value, nil
	}
	meantAsJSON := strings.HasPrefix(word, "[") && allows(jsontree.Array) ||
		strings.HasPrefix(word, "{") && allows(jsontree.Object)
	if err != nil && meantAsJSON && !allows(jsontree.String) {
		return nil, fmt.Errorf("invalid JSON: %w; put it in single quotes, so that the shell keeps its double quotes", err)
	}
	return jsontree.NewString(word), nil
}

// check reports every unknown key, or else every value that does not fit the schema.
func (in input) check(arguments *jsontree.Value) error {
	problems := in.unknownKeys(in.shapeOf(in.root), arguments, "")
	if len(problems) == 0 {
		problems = schema.Mismatches(in.root, arguments)
	}
	if len(problems) == 0 {
		return nil
	}
	return errors.New(strings.Join(problems, "\n"))
}

// unknownKeys is stricter than JSON Schema: an object with properties accepts other keys only if it says so.
// Most servers ignore an unknown key, so a misspelled one would otherwise go unnoticed.
func (in input) unknownKeys(s shape, value *jsontree.Value, prefix string) []string {
	var problems []string
	if value.Kind() != jsontree.Object {
		element := in.element(s)
		for i, item := range value.Items() {
			problems = append(problems, in.unknownKeys(element, item, fmt.Sprintf("%s%d.", prefix, i))...)
		}
		return problems
	}
	names := s.propertyNames()
	open := len(s.all("properties")) == 0 || len(s.all("patternProperties")) > 0 ||
		slices.ContainsFunc(s.all("additionalProperties"), func(v *jsontree.Value) bool { return !schemadoc.IsNever(v) })
	for _, member := range value.Members() {
		path := prefix + member.Key
		switch {
		case open || slices.Contains(names, member.Key):
			problems = append(problems, in.unknownKeys(in.property(s, member.Key), member.Value, path+".")...)
		case len(names) == 0:
			problems = append(problems, fmt.Sprintf("unknown argument %q; leave it out", path))
		default:
			problems = append(problems, fmt.Sprintf("unknown argument %q; %s", path, diag.Suggest(member.Key, names)))
		}
	}
	return problems
}
