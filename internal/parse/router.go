package parse

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/parse/load"
)

// The names that generated code declares for users, besides those of routers.
const (
	configRouterName = "MCPConfigRouter"
	formSchemaName   = "MCPFormSchema"
	formDecodeName   = "MCPFormDecode"
)

// receiverOf returns the type that fn is a method of, or nil for a plain
// function. It reports an error if generated code cannot call fn.
func (p *parser) receiverOf(fn *types.Func) (receiver *types.TypeName, callable bool) {
	signature, pos := fn.Signature(), p.position(fn)
	var named *types.Named
	if signature.Recv() != nil {
		named, _ = types.Unalias(indirect(signature.Recv().Type())).(*types.Named)
	}
	switch {
	case signature.RecvTypeParams().Len() > 0 || named != nil && named.TypeParams().Len() > 0:
		p.diags.Errorf(pos, "%s has a generic receiver, and a schema needs one concrete type; "+
			"wrap it in a method of a type that is not generic", fn.Name())
	case signature.TypeParams().Len() > 0:
		p.diags.Errorf(pos, "%s is generic, and a schema needs one concrete type; "+
			"wrap it in a function that is not generic", fn.Name())
	case fn.Name() == "_" || fn.Name() == "init" && signature.Recv() == nil:
		p.diags.Errorf(pos, "a function named %s cannot be called; rename it", fn.Name())
	case signature.Recv() == nil:
		return nil, true
	case named != nil && isConstraint(named):
		p.diags.Errorf(pos, "%s can only constrain a type parameter, so there is no value to call %s on; "+
			"move the method to an interface that has only methods", named.Obj().Name(), fn.Name())
	case named != nil && p.owns(named.Obj().Pkg()):
		return named.Obj(), true
	default:
		d := p.program.Declaration(fn)
		if decl, ok := d.Node.(*ast.FuncDecl); ok {
			p.reportBroken(site{pos: pos, path: &trail{name: fn.Name()}, file: d.File, node: decl.Recv})
		} else {
			p.diags.Errorf(pos, `%s is a method of an alias; define the interface, by removing the "="`, fn.Name())
		}
	}
	return nil, false
}

func isConstraint(t types.Type) bool {
	body, ok := t.Underlying().(*types.Interface)
	return ok && !body.IsMethodSet()
}

// routerOf returns the router for one directive of a function.
func (p *parser) routerOf(f *function, d *directive.Directive) *model.Router {
	var id model.RouterID
	pos := p.position(f.obj)
	if f.receiver != nil {
		id.Receiver, id.Interface, pos = f.receiver.Name(), types.IsInterface(f.receiver.Type()), p.position(f.receiver)
	}
	switch arg := d.Get("router"); {
	case arg == nil:
	case id.Interface:
		p.diags.Errorf(arg.Pos, "an interface has one router; move %s to another interface, and remove router", f.obj.Name())
	case !token.IsIdentifier("MCPRouter" + arg.Text()):
		p.diags.Errorf(arg.Pos, "router=%s cannot end the name of a Go function; "+
			"use letters and digits, as in router=Write", arg.Raw)
	default:
		id.Name, pos = directive.Capitalize(arg.Text()), arg.Pos
	}
	return p.router(id, pos)
}

func (p *parser) router(id model.RouterID, pos diag.Position) *model.Router {
	// A receiver's methods are usually declared together, so search from the newest router.
	for _, router := range slices.Backward(p.out.Routers) {
		if router.RouterID == id {
			return router
		}
	}
	router := &model.Router{RouterID: id, Pos: pos}
	p.out.Routers = append(p.out.Routers, router)
	return router
}

// member is a name at package level, or a method or field of the type owner.
type member struct{ owner, name string }

// readIdentifiers records the user's names, which generated code must avoid. It
// reports any that clash with a fixed name such as MCPRouter.
func (p *parser) readIdentifiers() {
	declared := map[member]*ast.Ident{}
	for _, file := range slices.Concat(p.pkg.OtherFiles(nil), p.pkg.Files(nil)) {
		if file.Syntax.Name.Name == p.pkg.Name {
			collectMembers(file, declared)
		}
	}
	p.out.Identifiers = map[string]diag.Position{}
	for m, ident := range declared {
		if m.owner == "" && m.name != "_" && m.name != "init" {
			p.out.Identifiers[m.name] = p.program.Position(ident.Pos())
		}
	}

	claim := func(owner, name string) {
		if ident := declared[member{owner, name}]; ident != nil {
			p.diags.Errorf(p.program.Position(ident.Pos()), "%s is a name that mcpgen generates; rename yours",
				strings.TrimPrefix(owner+"."+name, "."))
		}
	}
	generated := map[member]*model.Router{}
	for _, router := range p.out.Routers {
		function := member{router.Receiver, router.Func()}
		if router.Interface {
			function.owner = ""
		}
		claim(function.owner, function.name)
		if earlier := generated[function]; earlier != nil {
			p.diags.Errorf(router.Pos, "this router and the one at %s would both be %s; rename one",
				earlier.Pos.Brief(), function.name)
		}
		generated[function] = router
	}
	for _, form := range p.out.Forms {
		claim(form.Type.Go.Name, formSchemaName)
		claim(form.Type.Go.Name, formDecodeName)
	}
	if p.out.ConfigFile != "" {
		claim("", configRouterName)
	}
}

func collectMembers(file *load.File, declared map[member]*ast.Ident) {
	for _, spec := range file.Syntax.Imports {
		// An import's name clashes with a package-level one in any file.
		if spec.Name != nil && strings.HasPrefix(strings.ToLower(spec.Name.Name), "mcp") {
			declared[member{"", spec.Name.Name}] = spec.Name
		}
	}
	owners := map[ast.Node]string{}
	for _, d := range file.Declarations() {
		owner := ""
		switch node := d.Node.(type) {
		case *ast.FuncDecl:
			if node.Recv.NumFields() > 0 {
				if base := load.BaseName(node.Recv.List[0].Type); base != nil {
					owner = base.Name
				}
			}
		case *ast.TypeSpec:
			if body, ok := node.Type.(*ast.StructType); ok {
				for _, field := range body.Fields.List {
					owners[field] = node.Name.Name
				}
			}
		case *ast.Field:
			owner = owners[node]
			if owner == "" {
				continue
			}
		}
		declared[member{owner, d.Name.Name}] = d.Name
	}
}

// warnOfShadowedRouters warns where a receiver's router hides that of a type it
// embeds. It looks for directives, not for MCPRouter methods, which may not be generated yet.
func (p *parser) warnOfShadowedRouters() {
	for _, router := range p.out.Routers {
		outer, ok := p.source.Types.Scope().Lookup(router.Receiver).(*types.TypeName)
		if !ok || router.Name != "" {
			continue
		}
		seen := map[*types.TypeName]bool{outer: true}
		for queue := []types.Type{outer.Type()}; len(queue) > 0; queue = queue[1:] {
			for _, inner := range embeddedTypes(queue[0]) {
				if seen[inner.Obj()] {
					continue
				}
				seen[inner.Obj()] = true
				queue = append(queue, inner)
				if p.hasRouter(inner) {
					p.diags.Warnf(router.Pos, "%s.%s hides the router of the embedded %s, and does not include it; "+
						"pass the server both routers",
						outer.Name(), router.Func(), p.typeName(inner))
				}
			}
		}
	}
}

func embeddedTypes(t types.Type) []*types.Named {
	var embedded []*types.Named
	if body, ok := t.Underlying().(*types.Struct); ok {
		for field := range body.Fields() {
			if named, ok := types.Unalias(indirect(field.Type())).(*types.Named); ok && field.Embedded() {
				embedded = append(embedded, named)
			}
		}
	}
	return embedded
}

func (p *parser) hasRouter(t *types.Named) bool {
	for method := range t.Methods() {
		if len(p.noteOf(method).directives) > 0 {
			return true
		}
	}
	return false
}

// indirect returns what t points to, or t if it is not a pointer.
func indirect(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
