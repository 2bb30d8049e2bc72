package parse

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// Only generated code knows of readOnly and writeOnly. Where encoding/json or a
// type's own method does the work, such a field is read or written like any other.

// refuseMarshaledSecret reports a writeOnly field in the result of a tool with output=json.
func (p *parser) refuseMarshaledSecret(t types.Type, s site) {
	if field := p.findOneWayField(t, output); field != nil {
		p.diags.Errorf(s.pos, "%s: output=json sends what json.Marshal writes, which includes the writeOnly field %s at %s; "+
			"give the tool output=text", s.path, field.Name(), p.position(field).Brief())
	}
}

// warnOfBypassedAccess warns of a readOnly or writeOnly field inside t, which has its own JSON methods.
func (p *parser) warnOfBypassedAccess(t types.Type, dir direction, s site) {
	field := p.findOneWayField(t, dir)
	if field == nil {
		return
	}
	verb, key := "reads", "decode"
	if dir == output {
		verb, key = "writes", "encode"
	}
	if p.isNew(site{pos: p.position(field)}, key+p.typeName(t)) {
		p.diags.Warnf(s.pos, "%s: %s %s its own JSON, so %s cannot leave out the field %s at %s; "+
			"convert %[2]s to a plain struct, with //mcp:type and %[7]s=",
			s.path, p.typeName(t), verb, accessKeys[dir], field.Name(), p.position(field).Brief(), key)
	}
}

// findOneWayField returns a field, at any depth of t, that is marked to be left out of a direction, or nil.
func (p *parser) findOneWayField(t types.Type, dir direction) *types.Var {
	var seen typeutil.Map
	for queue := []types.Type{t}; len(queue) > 0; queue = queue[1:] {
		if seen.Set(queue[0], true) != nil || p.endless(types.Unalias(queue[0])) {
			continue
		}
		switch u := queue[0].Underlying().(type) {
		case *types.Chan:
		case interface{ Elem() types.Type }:
			queue = append(queue, u.Elem())
		case *types.Struct:
			for i := range u.NumFields() {
				v := u.Field(i)
				if !v.Exported() && !v.Embedded() || reflect.StructTag(u.Tag(i)).Get("json") == "-" {
					continue
				}
				if p.noteOf(v).directives.Get(directive.Schema).Get(accessKeys[dir]).On() {
					return v
				}
				queue = append(queue, v.Type())
			}
		}
	}
	return nil
}
