package parse

import (
	"cmp"
	"go/types"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

func (p *parser) fillInterface(node *model.Type, t types.Type, body *types.Interface, n *note) {
	d := n.directives.Get(directive.Union)
	switch {
	case d != nil && (body.NumMethods() == 0 || !body.IsMethodSet()):
		p.diags.Errorf(d.Pos, "%s must list methods and nothing else, since its variants are the types that have them; "+
			"give it one, such as is%s()", p.typeName(t), directive.Capitalize(node.Go.Name))
		p.refuse(node, alreadyReported)
	case d != nil:
		node.Kind, node.Body = model.Union, &model.Body{Discriminator: d.Get("discriminator").Text()}
		p.pending = append(p.pending, func() { p.readVariants(node, t.(*types.Named), d) })
	case body.Empty():
		node.Kind = model.Any
	case body.IsMethodSet():
		node.Kind = model.Any
		p.facts[node].needs[input] = need{"is an interface that is not marked //mcp:union, so mcpgen cannot tell " +
			"which type to decode", needsFunction}
	default:
		p.refuse(node, "is a constraint, which has no values; use a concrete type")
	}
}

func (p *parser) readVariants(node *model.Type, union *types.Named, d *directive.Directive) {
	body := node.Body
	members := p.typesBeside(union.Obj()).members.candidates(union)
	bases := embeddedBases(members, union)
	for _, obj := range members {
		pointer, ok := p.implements(obj, union)
		if !ok {
			continue
		}
		n := p.noteOf(obj)
		if bases[obj.Name()] && isBase(obj) && n.directives.Get(directive.Variant) == nil {
			continue
		}
		p.variants[n] = true
		if p.onlyInSomeBuilds(obj, union.Obj()) {
			p.diags.Errorf(p.position(obj), "%s is in a file that only some builds include, "+
				"so the variants of %s would differ from build to build; move it to a file with no build constraint",
				obj.Name(), union.Obj().Name())
		}
		if !p.canName(obj) {
			p.unusable[body] = "has the variant " + p.typeName(obj.Type()) + ", which generated code cannot name; export it"
			return
		}
		variant := model.Variant{
			Name:    cmp.Or(n.directives.Get(directive.Variant).Get("name").Text(), directive.SnakeCase(obj.Name())),
			Type:    p.resolve(obj.Type()),
			Pointer: pointer,
			Pos:     p.position(obj),
		}
		body.Variants = append(body.Variants, variant)
	}
	p.warnOfGenerics(union, bases)
	if len(body.Variants) == 0 && union.TypeParams().Len() == union.TypeArgs().Len() {
		p.diags.Errorf(d.Pos, "no type in its package implements the union %s; give each variant its methods",
			union.Obj().Name())
	}
	if body.Discriminator != "" {
		p.checks = append(p.checks, func() { p.checkDiscriminated(union.Obj().Name(), body) })
	}
}

// warnOfGenerics warns of generic types that have a union's methods, unless a variant embeds them.
func (p *parser) warnOfGenerics(union *types.Named, bases map[string]bool) {
	if !p.owns(union.Obj().Pkg()) {
		return
	}
	for _, obj := range p.typesBeside(union.Obj()).generics.candidates(union) {
		if !bases[obj.Name()] && hasMethodsOf(obj, union.Underlying().(*types.Interface)) {
			p.diags.Warnf(p.position(obj), "%s is generic, so it is not a variant of %s; "+
				"for each instance that should be one, declare a struct that embeds it", obj.Name(), union.Obj().Name())
		}
	}
}

// embeddedBases returns the names of the types that members embed to get one of the union's methods.
func embeddedBases(members []*types.TypeName, union *types.Named) map[string]bool {
	bases := map[string]bool{}
	for _, obj := range members {
		for method := range union.Underlying().(*types.Interface).Methods() {
			_, index, _ := types.LookupFieldOrMethod(obj.Type(), true, method.Pkg(), method.Name())
			for holder := obj.Type(); len(index) > 1; index = index[1:] {
				holder = indirect(holder.Underlying().(*types.Struct).Field(index[0]).Type())
				if named, ok := types.Unalias(holder).(*types.Named); ok && named.Obj().Pkg() == obj.Pkg() {
					bases[named.Obj().Name()] = true
				}
			}
		}
	}
	return bases
}

// isBase reports whether a struct that variants embed exists only to be embedded.
// That is assumed if it is unexported or empty.
func isBase(obj *types.TypeName) bool {
	body, ok := obj.Type().Underlying().(*types.Struct)
	return ok && (!obj.Exported() || body.NumFields() == 0)
}

// implements reports whether obj is a variant of union, and whether only its pointer is.
func (p *parser) implements(obj *types.TypeName, union *types.Named) (pointer, ok bool) {
	if obj.Pkg() != union.Obj().Pkg() {
		// Export data lacks this type, so it came from source. Compare it with the source's copy of the union.
		if union, ok = obj.Pkg().Scope().Lookup(union.Obj().Name()).Type().(*types.Named); !ok {
			return false, false
		}
	}
	body, ok := union.Underlying().(*types.Interface)
	if !ok || isBroken(obj.Type()) || !hasMethodsOf(obj, body) {
		return false, false
	}
	if types.Implements(obj.Type(), body) {
		return false, true
	}
	return true, types.Implements(types.NewPointer(obj.Type()), body)
}

// hasMethodsOf compares methods by name. A struct that embeds the union
// itself contains a variant, and does not count as one.
func hasMethodsOf(obj *types.TypeName, union *types.Interface) bool {
	for method := range union.Methods() {
		found, _, _ := types.LookupFieldOrMethod(obj.Type(), true, method.Pkg(), method.Name())
		if fn, ok := found.(*types.Func); !ok || types.IsInterface(fn.Signature().Recv().Type()) {
			return false
		}
	}
	return true
}

func (p *parser) checkDiscriminated(union string, body *model.Body) {
	named := map[string]*model.Type{}
	for _, variant := range body.Variants {
		t := variant.Type
		if earlier := named[variant.Name]; earlier != nil {
			p.diags.Errorf(variant.Pos, "%s and %s are both the variant %q of %s; rename one with //mcp:variant name=",
				p.nameOf(earlier), p.nameOf(t), variant.Name, union)
		}
		named[variant.Name] = t
		if t.Kind != model.Struct {
			what := kindName(t)
			if t.Kind == model.Mapped {
				what = "encoded as " + p.nameOf(t.Elem)
			}
			if t.Kind != model.Invalid {
				p.diags.Errorf(variant.Pos, "%s is %s, so it cannot carry the discriminator of %s; make it a plain struct",
					p.nameOf(t), what, union)
			}
			continue
		}
		for _, field := range t.Body.Fields {
			if field.Name == body.Discriminator {
				p.diags.Errorf(field.Pos, "%s.%s has the name of the discriminator of %s, "+
					"which mcpgen reads and writes itself; tag it `json:\"-\"`", p.nameOf(t), p.fields[field].goName, union)
			}
		}
	}
}

// inSourceOrder returns the objects of one kind that a checked package declares.
func inSourceOrder[T types.Object](p *parser, scope *types.Scope) []T {
	var objects []T
	for _, name := range scope.Names() {
		if obj, ok := scope.Lookup(name).(T); ok {
			objects = append(objects, obj)
		}
	}
	sorted.InPlace(objects, func(a, b T) int {
		fileA, fileB := p.program.Position(a.Pos()).File, p.program.Position(b.Pos()).File
		return cmp.Or(cmp.Compare(fileA, fileB), cmp.Compare(a.Pos(), b.Pos()))
	})
	return objects
}
