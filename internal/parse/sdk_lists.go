package parse

import (
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// keepNullLists makes a nil slice in the output of an SDK's typed handler null, and
// not [], because that is what the handler's clients got from the SDK. Other tools
// may use the same Go types, so these outputs get copies of them.
func (p *parser) keepNullLists() {
	c := nullListCopier{p, map[*model.Type]*model.Type{}, map[*model.Body]*model.Body{}}
	for _, router := range p.out.Routers {
		for _, tool := range router.Tools {
			h := &tool.Handler
			// A tool with select=, fields or budget= has chosen to change its result.
			if h.SDKOutput && h.Value != nil && h.Value.ViewPath == "" && h.Value.NonNil().JSONKind() == jsontree.Object {
				h.Value = c.copyType(h.Value)
			}
		}
	}
}

type nullListCopier struct {
	p      *parser
	types  map[*model.Type]*model.Type
	bodies map[*model.Body]*model.Body
}

// copyType leaves alone the types that encoding/json would write differently in any case, such as unions.
func (c nullListCopier) copyType(t *model.Type) *model.Type {
	if t == nil || t.Keywords.JSON != nil {
		return t
	}
	holdsValues := t.Kind == model.Pointer || t.Kind == model.Slice || t.Kind == model.Array || t.Kind == model.Map
	if !holdsValues && (t.Kind != model.Struct || t.Body.Message) {
		return t
	}
	if c.types[t] == nil {
		copied := new(*t)
		c.types[t], c.p.facts[copied] = copied, c.p.facts[t]
		copied.NilIsNull = t.Kind == model.Slice
		copied.Origin, copied.Elem, copied.Body = c.copyType(t.Origin), c.copyType(t.Elem), c.copyBody(t.Body)
	}
	return c.types[t]
}

func (c nullListCopier) copyBody(body *model.Body) *model.Body {
	if body == nil || c.bodies[body] != nil {
		return c.bodies[body]
	}
	copied := new(*body)
	c.bodies[body], copied.Fields = copied, make([]*model.Field, len(body.Fields))
	for i, original := range body.Fields {
		field := new(*original)
		copied.Fields[i], c.p.fields[field] = field, c.p.fields[original]
		field.Type = c.copyType(original.Type)
	}
	return copied
}
