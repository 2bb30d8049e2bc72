package parse

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// httpToken is a field name by RFC 9110.
var httpToken = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

// headerState spares most tools a search for x-mcp-header fields.
type headerState struct {
	used bool                 // some field has one
	free map[*model.Body]bool // known to reach none
}

func (p *parser) readHeader(field *model.Field, arg *directive.Arg) {
	if arg == nil {
		return
	}
	name, t := cmp.Or(arg.Text(), field.Name), pointee(field.Type)
	switch {
	case t.Kind == model.Invalid:
	case !httpToken.MatchString(name):
		p.diags.Errorf(arg.Pos, "%q cannot be part of a header's name; give header= ASCII letters, digits and hyphens", name)
	case !field.Quoted && !isText(t) && !isInteger(t) && t.Kind != model.Bool:
		p.diags.Errorf(arg.Pos, "a header can mirror only a string, an integer or a boolean, and %s is %s; remove header", p.fields[field].goName, kindName(t))
	default:
		field.Header, p.fields[field].header, p.headers.used = name, arg, true
	}
}

// headerSearch checks the headers of one tool: each is reached through
// properties alone, and no two have one name.
type headerSearch struct {
	*parser
	tool    string
	byName  map[string]*model.Field
	visited map[headerVisit]bool
}

type headerVisit struct {
	node   *model.Type
	body   *model.Body
	static bool
}

func (p *parser) checkHeaders(tool string, args *model.Type) {
	if !p.headers.used {
		return
	}
	s := &headerSearch{p, tool, map[string]*model.Field{}, map[headerVisit]bool{}}
	if s.visit(args, true); len(s.byName) == 0 {
		for v := range s.visited {
			p.headers.free[v.body] = true
		}
	}
}

// visit looks under t, which is static if only properties lead to it. A body
// that is met again is recursive or used twice, and either way is not static.
func (s *headerSearch) visit(t *model.Type, static bool) {
	t = pointee(t)
	if t.Body == nil {
		if key := (headerVisit{node: t}); t.Elem != nil && !s.visited[key] {
			s.visited[key] = true
			s.visit(t.Elem, false)
		}
		return
	}
	static = static && t.Kind == model.Struct && !s.visited[headerVisit{body: t.Body, static: true}]
	key := headerVisit{body: t.Body, static: static}
	if s.visited[key] || s.headers.free[t.Body] {
		return
	}
	s.visited[key] = true
	for _, field := range t.Body.Fields {
		if field.Header != "" {
			s.check(field, static)
		}
		s.visit(field.Type, static)
	}
	for _, variant := range t.Body.Variants {
		s.visit(variant.Type, false)
	}
}

func (s *headerSearch) check(field *model.Field, static bool) {
	known, name := s.fields[field], strings.ToLower(field.Header)
	switch earlier := s.byName[name]; {
	case !static:
		s.diags.Errorf(known.header.Pos, "%s cannot be a header of %s, which reaches it through a list, map, tuple, union or Nullable, or more than once; move it to the argument struct",
			known.goName, s.tool)
	case earlier != nil:
		s.diags.Errorf(known.header.Pos, "%s and %s are both the header %s of %s, where letter case does not count; rename one", s.fields[earlier].goName, known.goName, field.Header, s.tool)
	}
	s.byName[name] = field
}
