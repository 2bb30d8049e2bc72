package parse

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// function is a function with directives, and what its signature says.
type function struct {
	obj      *types.Func
	note     *note
	receiver *types.TypeName // nil for a plain function
	handler  model.Handler   // Result and Value are left to the directive
	result   types.Type      // nil if there is none but an error
	valid    bool            // a handler may have this signature

	argsSite, resultSite site
}

func (p *parser) readFunction(obj *types.Func, n *note) {
	f := &function{obj: obj, note: n, handler: model.Handler{Func: obj.Name()}}
	receiver, callable := p.receiverOf(obj)
	if !callable {
		return
	}
	f.receiver = receiver
	syntax := n.declaration.Signature
	before := len(p.diags)
	p.readParams(f, p.sites(f, obj.Signature().Params(), syntax.Params))
	p.readResults(f, p.sites(f, obj.Signature().Results(), syntax.Results))
	f.valid = len(p.diags) == before
	p.checkNamesKey(f)
	p.checkArgs(f, func(args *model.Type) { p.reach(args, input, f.argsSite) })

	for _, d := range n.directives {
		router := p.routerOf(f, d)
		if d.Name != directive.Tool {
			p.refuseSDKTypes(f, d)
		}
		switch d.Name {
		case directive.Tool:
			router.Tools = append(router.Tools, p.readTool(f, d))
		case directive.Prompt:
			router.Prompts = append(router.Prompts, p.readPrompt(f, d))
		case directive.Resource:
			router.Resources = append(router.Resources, p.readResource(f, d))
		}
	}
}

// operand is a parameter or a result.
type operand struct {
	v    *types.Var
	typ  types.Type
	site site
}

// sites pairs parameters or results with their syntax. If one does not compile,
// sites reports it and returns nil, since the roles of the others are then unknown.
func (p *parser) sites(f *function, tuple *types.Tuple, syntax *ast.FieldList) []operand {
	if syntax == nil || syntax.NumFields() != tuple.Len() {
		return nil
	}
	var operands []operand
	broken := false
	for _, field := range syntax.List {
		for range max(len(field.Names), 1) {
			v := tuple.At(len(operands))
			t := v.Type()
			s := site{
				pos: p.program.Position(field.Type.Pos()), path: p.trailFrom(t, f.obj.Name()),
				file: f.note.declaration.File, node: field.Type,
			}
			if t == types.Typ[types.Invalid] {
				p.reportBroken(s)
				broken = true
			}
			operands = append(operands, operand{v, t, s})
		}
	}
	if broken {
		return nil
	}
	return operands
}

func (p *parser) readParams(f *function, params []operand) {
	if len(params) > 0 && params[0].isContext() {
		f.handler.Context, params = true, params[1:]
	}
	if i := slices.IndexFunc(params, operand.isContext); i >= 0 {
		p.diags.Errorf(params[i].site.pos, "the context of %s must come first; write (ctx context.Context, args T)", f.obj.Name())
		return
	}
	variadic := f.obj.Signature().Variadic()
	if variadic && len(params) > 0 && p.isOptions(params[len(params)-1].typ) {
		params, variadic = params[:len(params)-1], false
	}
	switch {
	case len(params) == 0:
	case slices.ContainsFunc(params, operand.isSDKRequest):
		p.readSDKParams(f, params)
	case len(params) == 1 && !variadic && p.holdsArguments(params[0].typ):
		p.readArgs(f, params[0])
	default:
		p.readPlainParams(f, params, variadic)
	}
}

func (o operand) isContext() bool { return isNamed(o.typ, "context", "Context") }

// readArgs takes one parameter as the whole of the arguments.
func (p *parser) readArgs(f *function, param operand) {
	args := indirect(param.typ)
	f.handler.Args, f.handler.ArgsPointer, f.argsSite = p.resolve(args), args != param.typ, param.site
}

func (p *parser) readResults(f *function, results []operand) {
	if n := len(results); n > 0 && isError(results[n-1].typ) {
		f.handler.Error, results = true, results[:n-1]
	}
	if len(results) == 2 && f.handler.Error && pointsTo(results[0].typ, goSDKPath, sdkResultName) {
		f.handler.SDKOutput, results = true, results[1:]
	}
	if len(results) == 0 {
		return
	}
	last := results[len(results)-1]
	switch {
	case !f.handler.Error && pointsToError(last.typ):
		p.diags.Errorf(last.site.pos, "%s returns %s, which would be sent as a success; "+
			"declare it as error, or add an error after it if it is the result",
			f.obj.Name(), p.typeName(last.typ))
	case slices.ContainsFunc(results, func(o operand) bool { return isError(o.typ) }):
		p.diags.Errorf(last.site.pos, "%s may return only one error, as its last result; put it last", f.obj.Name())
	case len(results) == 1:
		f.result, f.resultSite = last.typ, last.site
	default:
		p.readNamedResults(f, results)
	}
}

// returning is handlerFor, and also checks the result once its type is complete.
func (p *parser) returning(f *function, kind model.ResultKind) model.Handler {
	h := p.handlerFor(f, kind)
	p.checks = append(p.checks, func() { p.reach(h.Value, output, f.resultSite) })
	return h
}

// handlerFor completes the handler for a kind of result.
func (p *parser) handlerFor(f *function, kind model.ResultKind) model.Handler {
	h := f.handler
	h.Result = kind
	if kind == model.ResultMarshaled {
		h.Marshaled = p.goType(f.result)
		p.refuseMarshaledSecret(f.result, f.resultSite)
		switch f.result.Underlying().(type) {
		case *types.Chan, *types.Signature:
			p.report(f.resultSite, ": "+p.typeName(f.result)+" has no JSON form; return another type")
		}
	}
	if kind == model.ResultValue {
		h.Value = p.resolve(f.result)
	}
	return h
}

// checkArgs runs check on the handler's arguments, if it has any, once their type is complete.
func (p *parser) checkArgs(f *function, check func(args *model.Type)) {
	if args := f.handler.Args; args != nil {
		p.checks = append(p.checks, func() { check(args) })
	}
}

// checkScalarArgs is checkArgs for arguments that arrive as strings.
func (p *parser) checkScalarArgs(f *function, what string, check func(fields []*model.Field)) {
	p.checkArgs(f, func(args *model.Type) {
		if args.Kind != model.Struct {
			if args.Kind != model.Invalid {
				p.diags.Errorf(f.argsSite.pos, "the arguments of a %s are a struct, not %s; make each argument a field",
					what, kindName(args))
			}
			return
		}
		fields := p.argumentFields(args.Body)
		for _, field := range fields {
			if t := pointee(field.Type); !canComeFromString(t) && t.Kind != model.Invalid {
				s := p.enter(f.argsSite, field)
				p.diags.Errorf(s.pos, "%s is %s, but the arguments of a %s arrive as strings; "+
					"use a string, number, boolean or enum", s.path, kindName(t), what)
			}
		}
		check(fields)
	})
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// pointsToError reports whether t is a pointer with an Error method, whose nil would mean success.
func pointsToError(t types.Type) bool {
	return indirect(t) != t && !isBroken(indirect(t)) && types.AssignableTo(t, types.Universe.Lookup("error").Type())
}

// pointsTo reports whether t is a pointer to the type path.name.
func pointsTo(t types.Type, path, name string) bool {
	return indirect(t) != t && isNamed(indirect(t), path, name)
}

func isString(t types.Type) bool { return types.Identical(t, types.Typ[types.String]) }

// isNamed reports whether t is the type path.name, or an alias of it.
func isNamed(t types.Type, path, name string) bool {
	for {
		named, ok := t.(interface{ Obj() *types.TypeName })
		if !ok {
			return false
		}
		if obj := named.Obj(); obj.Name() == name && obj.Pkg() != nil && obj.Pkg().Path() == path {
			return true
		}
		alias, ok := t.(*types.Alias)
		if !ok {
			return false
		}
		t = alias.Rhs()
	}
}
