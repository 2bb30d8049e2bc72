package parse

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// A struct can differ between arguments and results: a field may be readOnly or
// writeOnly, or have validator tags. The parser builds one graph of types, and
// at the end gives each handler a copy for its direction. Later stages then
// need not know that there was a difference.

// accessKeys are the keys of //mcp:schema that leave a field out of a direction.
var accessKeys = [...]string{input: "readOnly", output: "writeOnly"}

// readAccess notes which fields are left out of arguments or results. The
// key may be on the field, or on an embedded field that it is promoted through.
func (p *parser) readAccess(node *model.Type, slots []*slot) {
	for i, s := range slots {
		known := p.fields[node.Body.Fields[i]]
		for _, v := range s.path {
			n := p.noteOf(v)
			schema := n.directives.Get(directive.Schema)
			for dir, key := range accessKeys {
				arg := schema.Get(key)
				if !arg.On() {
					continue
				}
				n.read = n.read || len(n.directives) == 1 && len(schema.Args) == 1
				known.absent[dir] = true
				p.sided = append(p.sided, node.Body)
				if node.Kind == model.Tuple {
					p.diags.Errorf(arg.Pos, "%s would leave a gap in the tuple %s; remove it", key, p.nameOf(node))
				} else if known.absent[input] && known.absent[output] {
					p.diags.Errorf(arg.Pos, "%s is both readOnly and writeOnly, so it is never sent; "+
						"remove one, or tag the field `json:\"-\"`", known.goName)
				}
			}
		}
	}
}

// argumentFields returns the fields of a struct that are not readOnly.
func (p *parser) argumentFields(body *model.Body) []*model.Field {
	return slices.DeleteFunc(slices.Clone(body.Fields), func(field *model.Field) bool { return p.fields[field].absent[input] })
}

// roots returns, for each direction, the places where handlers and forms keep their types. A type may be nil.
func (p *parser) roots() (roots [output + 1][]**model.Type) {
	for _, router := range p.out.Routers {
		for _, h := range router.Handlers() {
			roots[input], roots[output] = append(roots[input], &h.Args), append(roots[output], &h.Value)
		}
	}
	for _, form := range p.out.Forms {
		roots[input] = append(roots[input], &form.Type)
	}
	return roots
}

// splitSides gives each handler and form the types of its direction.
func (p *parser) splitSides() {
	if len(p.sided) == 0 {
		return
	}
	for dir, roots := range p.roots() {
		s := p.newSide(direction(dir), roots)
		for _, root := range roots {
			*root = s.copyType(*root)
		}
	}
}

// side copies a graph of types for one direction.
type side struct {
	p   *parser
	dir direction
	// differs holds the types that lead to a struct that differs by direction. The others are not copied.
	differs map[*model.Type]bool
	types   map[*model.Type]*model.Type
	bodies  map[*model.Body]*model.Body
}

func (p *parser) newSide(dir direction, roots []**model.Type) *side {
	s := &side{p, dir, map[*model.Type]bool{}, map[*model.Type]*model.Type{}, map[*model.Body]*model.Body{}}
	sided := map[*model.Body]bool{}
	for _, body := range p.sided {
		sided[body] = true
	}
	holders := map[*model.Type][]*model.Type{}
	var found []*model.Type
	var visit func(t, holder *model.Type)
	visit = func(t, holder *model.Type) {
		if t == nil {
			return
		}
		holders[t] = append(holders[t], holder)
		if len(holders[t]) > 1 {
			return
		}
		if sided[t.Body] {
			found = append(found, t)
		}
		visit(t.Origin, t)
		for _, child := range t.Children() {
			visit(child, t)
		}
		if t.Body != nil {
			for _, field := range t.Body.Fields {
				visit(s.typeOf(field), t)
			}
		}
	}
	for _, root := range roots {
		visit(*root, nil)
	}
	for len(found) > 0 {
		t := found[0]
		found = found[1:]
		if t != nil && !s.differs[t] {
			s.differs[t] = true
			found = append(found, holders[t]...)
		}
	}
	return s
}

func (s *side) typeOf(field *model.Field) *model.Type {
	if v := s.p.fields[field].validation; v != nil && s.dir == input {
		return v.typ
	}
	return field.Type
}

func (s *side) copyType(t *model.Type) *model.Type {
	if !s.differs[t] {
		return t
	}
	if s.types[t] == nil {
		copied := new(*t)
		s.types[t], s.p.facts[copied] = copied, s.p.facts[t]
		copied.Origin, copied.Elem = s.copyType(t.Origin), s.copyType(t.Elem)
		if t.Body != nil {
			copied.Body = s.copyBody(t)
		}
	}
	return s.types[t]
}

func (s *side) copyBody(t *model.Type) *model.Body {
	if copied := s.bodies[t.Body]; copied != nil {
		return copied
	}
	copied := new(*t.Body)
	s.bodies[t.Body] = copied
	copied.Fields, copied.Variants = nil, slices.Clone(copied.Variants)
	for i, variant := range copied.Variants {
		copied.Variants[i].Type = s.copyType(variant.Type)
	}
	if extra := t.Body.Extra; extra != nil {
		copied.Extra = new(*extra)
		copied.Extra.Type = s.copyType(extra.Type)
	}
	for _, original := range t.Body.Fields {
		known := s.p.fields[original]
		if known.absent[s.dir] {
			continue
		}
		field := new(*original)
		field.Type, s.p.fields[field] = s.copyType(s.typeOf(original)), known
		if s.dir == input && t.Kind == model.Struct {
			field.Required = s.p.isRequiredArgument(original)
		}
		if field.Required {
			field.Omit = nil
		}
		copied.Fields = append(copied.Fields, field)
	}
	return copied
}
