package lint

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/shared/mcpheader"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// metaschema is draft-07's, which the library embeds. Patterns have a rule of their own.
var metaschema = sync.OnceValue(func() *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	anything := regexp.MustCompile("")
	compiler.UseRegexpEngine(func(string) (jsonschema.Regexp, error) { return anything, nil })
	return compiler.MustCompile("http://json-schema.org/draft-07/schema")
})

// invalidSchema checks a node at a time, so that the cost stays linear and each fault has its place.
func invalidSchema(f *form, s *schema) []spot {
	if f.tool.generated() {
		return nil // The generator has checked it.
	}
	return s.each(func(n *schemadoc.Node) string {
		checked := map[*jsontree.Value]bool{}
		for _, child := range n.Children() {
			checked[child.Schema] = true
		}
		invalid, ok := errors.AsType[*jsonschema.ValidationError](metaschema().Validate(toGo(n.Schema, checked)))
		if !ok {
			return ""
		}
		keywords := faultyKeywords(invalid)
		return "JSON Schema does not allow this value of " + strings.Join(sorted.Distinct(keywords), ", ")
	})
}

func faultyKeywords(err *jsonschema.ValidationError) []string {
	if len(err.InstanceLocation) > 0 {
		return []string{err.InstanceLocation[0]}
	}
	var keywords []string
	for _, cause := range err.Causes {
		keywords = append(keywords, faultyKeywords(cause)...)
	}
	return keywords
}

// toGo gives a value as the validator takes it, with true for each schema that is checked apart.
func toGo(v *jsontree.Value, apart map[*jsontree.Value]bool) any {
	switch {
	case apart[v]:
		return true
	case v.Kind() == jsontree.Object:
		object := map[string]any{}
		for _, m := range v.Members() {
			object[m.Key] = toGo(m.Value, apart)
		}
		return object
	case v.Kind() == jsontree.Array:
		array := make([]any, len(v.Items()))
		for i, item := range v.Items() {
			array[i] = toGo(item, apart)
		}
		return array
	case v.Kind() == jsontree.Number:
		// As JavaScript reads it, but finite.
		number, _ := strconv.ParseFloat(v.String(), 64)
		return max(min(number, math.MaxFloat64), -math.MaxFloat64)
	case v.Kind() == jsontree.String:
		return v.Text()
	case v.Kind() == jsontree.Bool:
		return v.IsTrue()
	}
	return nil
}

func rootType(_ *form, s *schema) []spot {
	properties, required := s.root.Get("properties"), s.root.Get("required")
	switch {
	case s.root == nil:
		return at(s.path, "the schema is missing")
	case s.root.Get("type").Text() != "object":
		return at(s.path, `the root's type is not "object"`)
	case properties != nil && properties.Kind() != jsontree.Object:
		return at(s.path, "properties is not an object")
	case required != nil && required.Kind() != jsontree.Array:
		return at(s.path, "required is not an array")
	}
	return nil
}

func danglingRefs(_ *form, s *schema) []spot {
	return s.each(func(n *schemadoc.Node) string {
		ref := n.Schema.Get("$ref")
		return when(ref != nil && !s.refs.Scoped && s.refs.Target(n.Schema) == nil,
			"the reference "+ref.String()+" leads nowhere in this schema")
	})
}

func dialectName(_ *form, s *schema) []spot {
	name := s.root.Get("$schema")
	return at(s.path, when(!isModern(s.root), "$schema is "+name.String()))
}

// isModern reports whether a schema is read as 2020-12, which is MCP's default.
func isModern(root *jsontree.Value) bool {
	return !root.Has("$schema") || strings.Contains(root.Get("$schema").Text(), "json-schema.org/draft/2020-12/schema")
}

func itemsLists(_ *form, s *schema) []spot {
	if !isModern(s.root) {
		return nil
	}
	return s.each(func(n *schemadoc.Node) string {
		return when(n.Schema.Get("items").Kind() == jsontree.Array, "2020-12 does not allow a list in items")
	})
}

func headers(_ *form, s *schema) []spot {
	marks := mcpheader.Set[*schemadoc.Node]{}
	return s.each(func(n *schemadoc.Node) string {
		name := n.Schema.Get(mcpheader.Keyword)
		if name == nil {
			return ""
		}
		top := n
		for top.Keyword == "properties" {
			top = top.Parent
		}
		mark := mcpheader.Mark{Name: name.Text(), Type: n.Schema.Get("type").Text(), Indirect: top.Parent != nil}
		problem, _ := marks.Add(mark, n)
		switch problem {
		case mcpheader.BadName:
			return name.String() + " cannot be the name of an HTTP header"
		case mcpheader.BadType:
			return "a header's type must be string, integer or boolean alone"
		case mcpheader.Indirect:
			return "the header lies under " + top.Keyword
		case mcpheader.Duplicate:
			return "another property has the header " + name.String()
		case mcpheader.None:
		}
		return ""
	})
}
