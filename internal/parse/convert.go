package parse

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/parse/load"
)

// fillConverted gives node the kind Mapped, from the encode= and decode= of m.
func (p *parser) fillConverted(node *model.Type, t *types.Named, m *mapping) {
	before := len(p.diags)
	encode, encoded := p.readConverter(m, m.Get("encode"), t)
	decode, decoded := p.readConverter(m, m.Get("decode"), t)
	if encode != nil && decode != nil && !types.Identical(encoded, decoded) {
		p.diags.Errorf(m.Get("decode").Pos, "%s returns %s and %s takes %s, but a type has one schema; give them the same type",
			m.Get("encode").Text(), p.typeName(encoded), m.Get("decode").Text(), p.typeName(decoded))
	}
	if len(p.diags) > before {
		p.refuse(node, alreadyReported)
		return
	}
	known := p.facts[node]
	if encode == nil {
		encoded = decoded
		known.needs[output] = need{"has a //mcp:type line with no encode=, so it cannot be a result", needsFunction}
	}
	if decode == nil {
		known.needs[input] = need{"has a //mcp:type line with no decode=, so it cannot be an argument", needsFunction}
	}
	node.Kind, node.Conversion = model.Mapped, &model.Conversion{Encode: encode, Decode: decode}
	node.Elem, node.Validate = p.resolve(encoded), hasMethod(t, validate)
	for inner := node.Elem; inner != nil && isWrapper(inner); inner = inner.Elem {
		if inner == node {
			p.diags.Errorf(m.Pos, "%s is converted to itself, which would never end; convert it to another type", t.Obj().Name())
			p.refuse(node, alreadyReported)
			return
		}
	}
	if m.row == nil {
		p.editShared(node, t.Obj().Name()).describe(p.noteOf(t.Obj()).describe(t.Obj().Name()))
	}
}

// readConverter checks the function that encode= or decode= names. It returns the
// function and the type that it converts t to or from, or nil if arg is nil or wrong.
func (p *parser) readConverter(m *mapping, arg *directive.Arg, t *types.Named) (*model.Func, types.Type) {
	obj := p.findConverter(m, arg, t)
	if obj == nil {
		return nil, nil
	}
	f, signature := &model.Func{}, obj.Signature()
	if signature.Recv() != nil {
		f.Method = obj.Name()
	} else {
		f.Name, signature = p.instantiateFor(obj, t)
	}
	other := converterType(f, signature, arg.Key, t)
	if other == nil {
		p.diags.Errorf(arg.Pos, "%s is a %s, which %s= cannot use; write %s", arg.Text(),
			p.typeName(obj.Signature()), arg.Key, p.converterExample(arg.Key, obj.Name(), t)+anyOtherType)
		return nil, nil
	}
	return f, other
}

// instantiateFor gives a generic function the type arguments of t. The signature is nil if they do not fit.
func (p *parser) instantiateFor(obj *types.Func, t *types.Named) (*model.GoType, *types.Signature) {
	name := &model.GoType{Name: obj.Name(), Package: obj.Pkg().Path(), PackageName: obj.Pkg().Name()}
	count := obj.Signature().TypeParams().Len()
	if count == 0 {
		return name, obj.Signature()
	}
	if count != t.TypeArgs().Len() {
		return name, nil
	}
	instance, _ := types.Instantiate(nil, obj.Signature(), slices.Collect(t.TypeArgs().Types()), true)
	signature, _ := instance.(*types.Signature)
	name.Args = p.goType(t).Args
	return name, signature
}

// converterType returns the type that a function converts t to (for encode) or from
// (for decode), and completes f. It returns nil if the function does neither.
func converterType(f *model.Func, signature *types.Signature, key string, t types.Type) types.Type {
	if signature == nil || signature.Variadic() {
		return nil
	}
	params, results := signature.Params(), signature.Results()
	f.Error = results.Len() == 2 && isError(results.At(1).Type())
	if results.Len() != 1 && !f.Error || isError(results.At(0).Type()) && key == "encode" {
		return nil
	}
	if f.Method != "" && params.Len() == 0 {
		return results.At(0).Type()
	}
	if f.Method != "" || params.Len() != 1 {
		return nil
	}
	own, other := params.At(0).Type(), results.At(0).Type()
	if key == "decode" {
		own, other = other, own
	}
	f.Pointer = !types.Identical(own, t)
	if f.Pointer && !types.Identical(indirect(own), t) {
		return nil
	}
	return other
}

// anyOtherType follows a converterExample in a message.
const anyOtherType = " (any supported type can replace string)"

// converterExample shows the signature that encode= or decode= takes. For a generic
// type the function is generic too, since a mapping covers every instance.
func (p *parser) converterExample(key, name string, t *types.Named) string {
	typeName, _, _ := strings.Cut(p.typeName(t), "[")
	if t.TypeParams().Len() > 0 {
		var declared, used []string
		for param := range t.TypeParams().TypeParams() {
			declared = append(declared, param.String()+" "+p.typeName(param.Constraint()))
			used = append(used, param.String())
		}
		name += "[" + strings.Join(declared, ", ") + "]"
		typeName += "[" + strings.Join(used, ", ") + "]"
	}
	signature := fmt.Sprintf("(s string) (%s, error)", typeName)
	if key == "encode" {
		signature = fmt.Sprintf("(v %s) string", typeName)
	}
	return "func " + name + signature
}

// findConverter returns the function or method that arg names. It returns nil if arg
// is nil, or after reporting why there is none. A plain name is a function of the
// package that has the line or, for encode=, a method of t.
func (p *parser) findConverter(m *mapping, arg *directive.Arg, t *types.Named) *types.Func {
	if arg == nil {
		return nil
	}
	pkg, name := m.home, arg.Text()
	var method *types.Func
	if i := strings.LastIndex(name, "."); i >= 0 {
		qualifier := name[:i]
		pkg, name = p.packageCalled(qualifier, t), name[i+1:]
		if pkg == nil {
			p.diags.Errorf(arg.Pos, "there is no package %s; %s", qualifier, p.advisePackage(qualifier, name))
			return nil
		}
	} else if arg.Key == "encode" && !types.IsInterface(t) { // an interface may be nil
		found, _, _ := types.LookupFieldOrMethod(t, true, p.source.Types, name)
		method, _ = found.(*types.Func)
	}
	if pkg == nil {
		return method
	}
	obj, _ := p.scopeOf(pkg).Lookup(name).(*types.Func)
	switch {
	case obj != nil && pkg != p.pkg && pkg != m.home && pkg.DependsOn(p.pkg):
		p.diags.Errorf(arg.Pos, "package %s imports package %s, so calling %s from there would make an import cycle; "+
			"move the function to package %[2]s", pkg.Name, p.pkg.Name, name)
	case obj != nil && p.canName(obj):
		return obj
	case method != nil:
		return method
	case obj != nil && obj.Exported():
		p.diags.Errorf(arg.Pos, "package %s uses this line, but cannot import the internal package %s; "+
			"name a function that wraps %s, in a package that it can import", p.pkg.Name, pkg.Path, name)
	case pkg != p.pkg && slices.Contains(namesOf[*types.Func](pkg.Source().Types.Scope()), name):
		p.diags.Errorf(arg.Pos, "package %s uses this line, but cannot call %s; export the function", p.pkg.Name, name)
	default:
		write := "write " + p.converterExample(arg.Key, name, t) + anyOtherType
		fix := diag.SuggestOr(name, namesOf[*types.Func](p.scopeOf(pkg)), write)
		p.diags.Errorf(arg.Pos, "package %s has no function %s; %s", pkg.Name, name, fix)
	}
	return nil
}

// packageCalled finds the package of a qualified function: t's own package by its name, or any by its path.
func (p *parser) packageCalled(qualifier string, t *types.Named) *load.Package {
	if own := p.program.Package(t.Obj()); own != nil && own.Name == qualifier {
		return own
	}
	return p.program.Import(qualifier)
}
