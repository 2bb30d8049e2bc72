package parse

import (
	"go/types"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// standardKinds are the standard library types whose JSON is known, so that they need no json= schema.
var standardKinds = map[member]model.Kind{
	{"time", "Time"}:                    model.Time,
	{"time", "Duration"}:                model.Duration,
	{"encoding/json", "Number"}:         model.Number,
	{"encoding/json", "RawMessage"}:     model.Raw,
	{"encoding/json/jsontext", "Value"}: model.Raw,
	{"math/big", "Int"}:                 model.BigInt,
	{"log/slog", "Level"}:               model.Text, // its JSON is its text, quoted
}

func (p *parser) resolveNamed(t *types.Named) *model.Type {
	obj, generic := t.Obj(), t.TypeArgs().Len() > 0
	node := p.named[obj]
	if generic {
		node, _ = p.instances.At(t).(*model.Type)
	}
	if node != nil {
		return node
	}
	node = p.newNode(t)
	if generic {
		p.instances.Set(t, node)
	} else {
		p.named[obj] = node
	}

	p.facts[node].unfinished = true
	p.fillMapped(node, t)
	p.facts[node].unfinished = false
	return node
}

// fillNamed fills the node of a named type from its declaration. hasSchema says
// that a mapping or a field is about to add json=.
func (p *parser) fillNamed(node *model.Type, t *types.Named, hasSchema bool) {
	if !hasSchema && p.fillStandard(node, t) {
		return
	}
	obj := t.Obj()
	n := p.noteOf(obj)
	node.Pos = p.position(obj)
	p.facts[node].declaration = n.declaration
	if n.declaration != nil {
		p.diags = append(p.diags, n.declaration.File.Errors...)
	}
	hasSchema = hasSchema || n.directives.Get(directive.Schema).Get("json") != nil
	if !p.fillMarshaler(node, t, hasSchema) {
		p.fillUnderlying(node, t, n)
		node.Validate = declaresValidate(t)
	}
	if tuple := n.directives.Get(directive.Tuple); tuple != nil && node.Kind != model.Tuple && node.Kind != model.Invalid {
		p.diags.Errorf(tuple.Pos, "%s has marshal methods, which decide its JSON; remove them or //mcp:tuple", obj.Name())
	}
	if n.directives.Get(directive.Enum) == nil {
		p.inferEnum(node, t)
	}
	p.annotate(node, obj, n)
}

// fillStandard reports whether t is a type of the standard library or the runtime with a rule of its own.
func (p *parser) fillStandard(node *model.Type, t *types.Named) bool {
	if t.Obj().Pkg() == nil {
		return false
	}
	name := member{t.Obj().Pkg().Path(), t.Obj().Name()}
	switch {
	case name == member{runtimePath, "Nullable"} && t.TypeArgs().Len() == 1:
		node.Kind = model.Nullable
		node.Elem = p.resolve(t.TypeArgs().At(0))
		if node.Elem.Kind == model.Nullable {
			p.refuse(node, "can be null in two ways; give Nullable a plain type")
		}
	case name == member{runtimePath, "Result"}:
		p.refuse(node, "is not data; only a tool may return it, as *runtime.Result")
	case name == member{runtimePath, "Message"}:
		p.refuse(node, "is not data; only a prompt may return it, as []runtime.Message")
	default:
		node.Kind = standardKinds[name]
		return node.Kind != model.Invalid
	}
	return true
}

// annotate puts a named type's comment and directives on its node.
func (p *parser) annotate(node *model.Type, obj *types.TypeName, n *note) {
	e := p.editShared(node, obj.Name())
	e.describe(n.describe(obj.Name()))
	e.apply(n.directives)
	e.finish()
}

// resolveAlias returns the node of the type that an alias stands for. The alias
// gets a node of its own only if it adds something: a comment, a directive, or a
// name for a type that generated code could not otherwise name in every build.
func (p *parser) resolveAlias(t *types.Alias) *model.Type {
	obj := t.Obj()
	generic := t.TypeArgs().Len() > 0
	if node := p.named[obj]; node != nil && !generic {
		return node
	}
	if node := p.literals[t]; node != nil {
		return node
	}
	target, n := p.resolve(t.Rhs()), p.noteOf(obj)
	for _, d := range n.directives {
		if names := d.Get("names"); names != nil {
			p.diags.Errorf(names.Pos, "names cannot stand on an alias, which shares the fields of its type; "+
				"put it on that type")
		} else if d.Name != directive.Schema && d.Name != directive.Enum {
			p.diags.Errorf(d.Pos, "%s%s cannot stand on an alias; define the type, by removing the \"=\"",
				directive.Prefix, d.Name)
		}
	}
	// The codec of a struct or an enum refers to its fields or constants, so it cannot suit several builds anyway.
	renamed := target.Go.Hidden || target.Body == nil && target.Enum == nil && target.Kind != model.Pointer && p.aliasVaries(t)
	plain := n.text == "" && len(n.directives) == 0 && !renamed && target.Kind != model.Invalid
	if plain || p.facts[target].unfinished && len(n.directives) == 0 {
		return target
	}
	if p.facts[target].unfinished {
		p.reportSelfHolding(n.directives[0].Pos, obj.Name())
		return target
	}

	node := new(*target)
	own := *p.facts[target]
	if _, named := t.Rhs().(*types.Named); !named && own.declaration == nil {
		own.declaration = n.declaration
	}
	p.facts[node] = &own
	node.Pos = p.position(obj)
	if renamed {
		node.Go = p.goType(t)
	}
	if generic {
		p.literals[t] = node
	} else {
		p.named[obj] = node
	}
	p.annotate(node, obj, n)
	return node
}
