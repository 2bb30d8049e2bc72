package parse

import (
	"go/types"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// readForm records the type t, declared as obj, if it is marked as a form.
func (p *parser) readForm(obj *types.TypeName, t *model.Type, n *note) {
	d := n.directives.Get(directive.Form)
	named, defined := obj.Type().(*types.Named)
	if d == nil || !defined {
		return
	}
	if named.TypeParams().Len() > 0 {
		p.diags.Errorf(d.Pos, "%s is generic, and a form needs one schema; mark a type that is not generic", obj.Name())
		return
	}
	if t.Kind != model.Struct && t.Kind != model.Invalid {
		p.diags.Errorf(d.Pos, "a form is a struct that is read field by field, and %s is %s; mark a plain struct",
			obj.Name(), kindName(t))
		return
	}
	p.out.Forms = append(p.out.Forms, &model.Form{Type: t, Pos: d.Pos})
	p.checks = append(p.checks, func() {
		root := site{pos: t.Pos, path: &trail{name: obj.Name()}}
		p.reach(t, input, root)
		if t.Kind == model.Invalid {
			return
		}
		for _, field := range p.argumentFields(t.Body) {
			if held := pointee(field.Type); !fitsForm(held) {
				s := p.enter(root, field)
				p.diags.Errorf(s.pos, "%s is %s, which a form cannot show; "+
					"use a string, number, boolean, enum or list of enums", s.path, kindName(held))
			}
		}
	})
}

func fitsForm(t *model.Type) bool {
	if t.Kind != model.Slice {
		return isScalar(t) || t.Kind == model.Invalid
	}
	item := t.Elem.Encoded()
	listed := item.Enum != nil && !item.Enum.Open || item.Keywords.Enum != nil
	return listed && isText(item) || item.Kind == model.Invalid
}
