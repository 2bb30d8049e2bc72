package parse

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/load"
)

// facts is what the parser knows about a node that the model does not record.
// Copies of a node share it.
type facts struct {
	typ         types.Type
	declaration *load.Declaration // of a named type
	// problem is why the type cannot be used, as the rest of a sentence that
	// starts with its name. An Invalid node without one does not compile.
	problem    string
	unfinished bool // its elements are still being resolved

	needs  [output + 1]need // what it lacks to be an argument, or a result
	mapped bool             // its form comes from a //mcp:type line or the table of known types
	// original is set, to the shared node, if the type would have another kind with json=.
	// unmapped then caches the node of that other kind.
	original, unmapped *model.Type
}

// composite identifies a pointer, slice, array or map by the nodes of its parts.
// That distinguishes more types than Go does, because an alias may carry keywords.
type composite struct {
	kind      model.Kind
	length    int
	key, elem *model.Type
}

// resolve returns the node that is shared by all uses of t that add no keywords.
func (p *parser) resolve(t types.Type) *model.Type {
	if p.endless(types.Unalias(t)) {
		node := &model.Type{Go: &model.GoType{}}
		p.facts[node] = &facts{typ: t, problem: alreadyReported}
		return node
	}
	switch t := t.(type) {
	case *types.Alias:
		return p.resolveAlias(t)
	case *types.Named:
		return p.resolveNamed(t)
	case *types.Basic:
		if t.Kind() != types.Invalid && t != types.Typ[t.Kind()] {
			return p.resolve(types.Typ[t.Kind()]) // byte and rune
		}
	case *types.Interface:
		if anyType := types.Universe.Lookup("any").Type().Underlying(); t.Empty() && t != anyType {
			return p.resolve(anyType)
		}
	}
	if node := p.literals[t]; node != nil {
		return node
	}
	node := p.newNode(t)
	p.literals[t] = node
	p.facts[node].unfinished = true
	if !p.fillMarshaler(node, t, false) { // a struct literal may embed one
		p.fillUnderlying(node, t, &note{})
	}
	p.facts[node].unfinished = false
	if node.Elem != nil && node.Kind != model.Mapped || node.Kind == model.Bytes {
		node = p.share(node)
		p.literals[t] = node
	}
	return node
}

func (p *parser) share(node *model.Type) *model.Type {
	key := composite{node.Kind, node.Len, node.Key, node.Elem}
	if slice, ok := p.facts[node].typ.(*types.Slice); ok {
		key.elem = p.resolve(slice.Elem()) // which Bytes does not keep
	}
	if shared := p.composites[key]; shared != nil {
		return shared
	}
	p.composites[key] = node
	return node
}

func (p *parser) newNode(t types.Type) *model.Type {
	node := &model.Type{Go: p.goType(t)}
	p.facts[node] = &facts{typ: t}
	return node
}

// refuse makes node Invalid, for a reason that is reported if a handler reaches it.
func (p *parser) refuse(node *model.Type, format string, args ...any) {
	node.Kind, node.Key, node.Elem = model.Invalid, nil, nil
	p.facts[node].problem = fmt.Sprintf(format, args...)
}

// fillUnderlying gives node the kind that the structure of t implies. n is the note on t.
func (p *parser) fillUnderlying(node *model.Type, t types.Type, n *note) {
	if _, isParam := t.(*types.TypeParam); isParam {
		p.refuse(node, "is a type parameter; instantiate the type")
		return
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		p.fillBasic(node, u)
	case *types.Pointer:
		p.fillPointer(node, u)
	case *types.Slice:
		node.Kind = model.Slice
		node.Elem = p.resolve(u.Elem())
		if p.isPlainByte(node.Elem) {
			node.Kind = model.Bytes
			node.Elem = nil
		}
	case *types.Array:
		if u.Len() >= 0 { // else the length does not compile
			node.Kind, node.Len = model.Array, int(u.Len())
			node.Elem = p.resolve(u.Elem())
		}
	case *types.Map:
		node.Kind = model.Map
		node.Key, node.Elem = p.resolveKey(u.Key()), p.resolve(u.Elem())
	case *types.Struct:
		p.fillStruct(node, t, u, n)
	case *types.Interface:
		p.fillInterface(node, t, u, n)
	default:
		p.refuse(node, "has no JSON form; %s", leaveOut)
	}
}

// isPlainByte reports whether a slice of t can be encoded as base64. In that form, no
// element is checked, and no element's method is called.
func (p *parser) isPlainByte(t *model.Type) bool {
	isByte := t.Kind == model.Uint && t.Bits == 8
	return isByte && t.Enum == nil && !t.Keywords.Constrains() && !t.Validate && !hasJSONMethod(p.facts[t].typ)
}

const leaveOut = "use another type, or tag the field `json:\"-\"`"

func (p *parser) fillBasic(node *model.Type, t *types.Basic) {
	bits := map[types.BasicKind]int{
		types.Int8: 8, types.Uint8: 8, types.Int16: 16, types.Uint16: 16,
		types.Int32: 32, types.Uint32: 32, types.Float32: 32,
	}[t.Kind()]
	if bits == 0 {
		bits = 64
	}
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		node.Kind = model.Bool
	case info&types.IsString != 0:
		node.Kind = model.String
	case info&types.IsUnsigned != 0:
		node.Kind, node.Bits = model.Uint, bits
	case info&types.IsInteger != 0:
		node.Kind, node.Bits = model.Int, bits
	case info&types.IsFloat != 0:
		node.Kind, node.Bits = model.Float, bits
	case t.Kind() != types.Invalid:
		p.refuse(node, "has no JSON form; %s", leaveOut)
	}
}

func (p *parser) fillPointer(node *model.Type, t *types.Pointer) {
	var chain []*types.Pointer
	for next, ok := t, true; ok; next, ok = next.Elem().Underlying().(*types.Pointer) {
		if slices.Contains(chain, next) {
			p.refuse(node, "points only to itself; %s", leaveOut)
			return
		}
		chain = append(chain, next)
	}
	node.Kind = model.Pointer
	node.Elem = p.resolve(t.Elem())
	if node.Elem.Kind == model.Nullable {
		p.refuse(node, "can be absent in two ways; remove the pointer")
	}
}

// resolveKey returns the node of a map's key, which is read as encoding/json reads keys.
func (p *parser) resolveKey(t types.Type) *model.Type {
	node := p.resolve(t)
	switch node.Encoded().Kind {
	case model.String, model.Int, model.Uint, model.Text, model.Invalid:
		// A type's JSON methods, and the kind that they give it, do not count for a key.
		if known := p.facts[node]; known.original == nil || known.mapped {
			return node
		}
	}
	key := p.newNode(t)
	key.Validate = node.Validate || hasJSONMethod(t) && hasMethod(t, validate)
	basic, _ := t.Underlying().(*types.Basic)
	switch {
	case node.Kind == model.Mapped && node.Conversion.Field == "":
		p.refuse(key, "is mapped to %s, which cannot be the key of a JSON object; "+
			"convert it to a string or an integer", kindName(node))
	case node.Kind != model.Pointer && p.fillText(key, t):
	case basic != nil && basic.Info()&(types.IsString|types.IsInteger) != 0:
		p.fillBasic(key, basic)
	default:
		p.refuse(key, "cannot be the key of a JSON object; "+
			"use a string, an integer, or a type with MarshalText and UnmarshalText")
	}
	return key
}

func isBroken(t types.Type) bool { return t.Underlying() == types.Typ[types.Invalid] }
