package parse

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/load"
)

// The names that generated code declares for users.
const (
	routerName       = "MCPRouter"
	configRouterName = "MCPConfigRouter"
	formSchemaName   = "MCPFormSchema"
	formDecodeName   = "MCPFormDecode"
)

// routerOf returns the router of a function's receiver, or nil after reporting
// that generated code cannot call the function.
func (p *parser) routerOf(fn *types.Func) *model.Router {
	signature, pos := fn.Signature(), p.position(fn)
	switch {
	case signature.RecvTypeParams().Len() > 0:
		p.diags.Errorf(pos, "%s has a generic receiver, and a schema needs one concrete type; "+
			"wrap it in a method of a type that is not generic", fn.Name())
	case signature.TypeParams().Len() > 0:
		p.diags.Errorf(pos, "%s is generic, and a schema needs one concrete type; "+
			"wrap it in a function that is not generic", fn.Name())
	case fn.Name() == "_" || fn.Name() == "init" && signature.Recv() == nil:
		p.diags.Errorf(pos, "a function named %s cannot be called; rename it", fn.Name())
	case signature.Recv() == nil:
		return p.router("", pos)
	default:
		if named, ok := types.Unalias(indirect(signature.Recv().Type())).(*types.Named); ok && p.owns(named.Obj().Pkg()) {
			return p.router(named.Obj().Name(), p.position(named.Obj()))
		}
		d := p.program.Declaration(fn)
		p.reportBroken(site{pos: pos, path: &trail{name: fn.Name()}, file: d.File, node: d.Node.(*ast.FuncDecl).Recv})
	}
	return nil
}

func (p *parser) router(receiver string, pos diag.Position) *model.Router {
	// A receiver's methods are usually declared together, so search from the newest router.
	for _, router := range slices.Backward(p.out.Routers) {
		if router.Receiver == receiver {
			return router
		}
	}
	router := &model.Router{Receiver: receiver, Pos: pos}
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
	for _, router := range p.out.Routers {
		claim(router.Receiver, routerName)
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
		if !ok {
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
						outer.Name(), routerName, p.typeName(inner))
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
