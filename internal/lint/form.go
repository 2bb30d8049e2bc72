package lint

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/lint/hosts"
)

// form is a tool as one profile lists it.
type form struct {
	tool          *tool
	profile       string
	json          *jsontree.Value
	fallback      string
	input, output *schema
	found         map[question][]spot
}

type question struct {
	rule string
	side hosts.Side
}

// spot is the JSON pointer at which a check found its construct, with a message.
type spot struct{ path, message string }

// maxSpots bounds the findings of one rule in one schema.
const maxSpots = 50

func newForm(t *tool, profile string, json *jsontree.Value, fallback string) *form {
	return &form{
		tool: t, profile: profile, json: json, fallback: fallback, found: map[question][]spot{},
		input: newSchema(json, hosts.Input), output: newSchema(json, hosts.Output),
	}
}

// A check finds a rule's construct in a form. s is the input or the output schema, whichever the rule
// is being checked for.
type check func(f *form, s *schema) []spot

// spots runs a rule's check, and caches the result.
func (f *form) spots(rule string, side hosts.Side) []spot {
	q := question{rule, side}
	found, known := f.found[q]
	if known {
		return found
	}
	if side != hosts.Output {
		found = toolChecks[rule](f, f.input)
	}
	if side != hosts.Input && f.output.root != nil {
		found = slices.Concat(found, toolChecks[rule](f, f.output))
	}
	f.found[q] = found
	return found
}

// schema is a tool's input or output schema.
type schema struct {
	path  string
	root  *jsontree.Value
	nodes []*schemadoc.Node
	refs  *schemadoc.Resolver
}

func newSchema(tool *jsontree.Value, side hosts.Side) *schema {
	s := &schema{path: string(side), root: tool.Get(strings.TrimPrefix(string(side), "/"))}
	schemadoc.Walk(s.root, func(n *schemadoc.Node) { s.nodes = append(s.nodes, n) })
	s.refs = schemadoc.NewResolver(s.root)
	return s
}

// each calls find for every node, and collects the messages that are not "".
func (s *schema) each(find func(*schemadoc.Node) string) []spot {
	var found []spot
	for _, n := range s.nodes {
		if message := find(n); message != "" {
			found = append(found, spot{s.path + n.Pointer(), message})
			if len(found) == maxSpots {
				break
			}
		}
	}
	return found
}

func eachNode(find func(*schemadoc.Node) string) check {
	return func(_ *form, s *schema) []spot { return s.each(find) }
}

// at returns a spot, unless there is no message.
func at(path, message string) []spot {
	if message == "" {
		return nil
	}
	return []spot{{path, message}}
}

func when(found bool, message string) string {
	if found {
		return message
	}
	return ""
}

// present returns those of the keywords that a schema has.
func present(schema *jsontree.Value, keywords ...string) []string {
	return slices.DeleteFunc(slices.Clone(keywords), func(k string) bool { return !schema.Has(k) })
}

// uses returns a message that names the keywords, or "" if there are none.
func uses(keywords []string) string {
	return when(len(keywords) > 0, "it uses "+strings.Join(keywords, ", "))
}
