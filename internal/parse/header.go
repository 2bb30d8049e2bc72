package parse

import (
	"cmp"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/shared/mcpheader"
)

// headerState lets most tools skip the search for x-mcp-header fields.
type headerState struct {
	used bool                 // true if any field has a header
	free map[*model.Body]bool // the structs known to reach no such field
}

func (p *parser) readHeader(field *model.Field, arg *directive.Arg) {
	if arg == nil {
		return
	}
	name, t := cmp.Or(arg.Text(), field.Name), pointee(field.Type)
	if t.Kind == model.Invalid {
		return
	}
	switch (mcpheader.Mark{Name: name, Type: headerType(field)}).Check() {
	case mcpheader.BadName:
		p.diags.Errorf(arg.Pos, "%q cannot be part of a header's name; give header= ASCII letters, digits and hyphens", name)
	case mcpheader.BadType:
		p.diags.Errorf(arg.Pos, "a header can mirror only a string, an integer or a boolean, and %s is %s; remove header",
			p.fields[field].goName, kindName(t))
	default:
		field.Header, p.fields[field].header, p.headers.used = name, arg, true
	}
}

// headerType returns the JSON type of a field if it is a string, an integer or a boolean, and otherwise "".
func headerType(field *model.Field) string {
	switch t := pointee(field.Type); {
	case field.Quoted || isText(t):
		return "string"
	case isInteger(t):
		return "integer"
	case t.Kind == model.Bool:
		return "boolean"
	}
	return ""
}

// headerSearch checks the headers of one tool: each is reached through
// properties alone, and no two have the same name.
type headerSearch struct {
	p       *parser
	tool    string
	marks   mcpheader.Set[*model.Field]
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
	s := &headerSearch{p, tool, mcpheader.Set[*model.Field]{}, map[headerVisit]bool{}}
	s.visit(args, true)
	if len(s.marks) == 0 {
		for v := range s.visited {
			p.headers.free[v.body] = true
		}
	}
}

// visit searches t. static is true if only properties lead to it. A struct that
// is visited again is recursive or used twice, so its schema is under $defs.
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
	if s.visited[key] || s.p.headers.free[t.Body] {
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
	known := s.p.fields[field]
	problem, earlier := s.marks.Add(mcpheader.Mark{Name: field.Header, Type: headerType(field), Indirect: !static}, field)
	switch problem {
	case mcpheader.Indirect:
		s.p.diags.Errorf(known.header.Pos, "%s cannot be a header of %s, which reaches it through a list, map, tuple, "+
			"union or Nullable, or more than once; move it to the argument struct", known.goName, s.tool)
	case mcpheader.Duplicate:
		s.p.diags.Errorf(known.header.Pos, "%s and %s are both the header %s of %s, "+
			"where letter case does not count; rename one", s.p.fields[earlier].goName, known.goName, field.Header, s.tool)
	default: // readHeader has checked the name and the type.
	}
}
