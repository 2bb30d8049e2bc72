package parse

import (
	"bytes"
	"go/ast"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/model"
)

// warnOfUnusedRouters warns where a program uses some of its routers and forgets another,
// as when a plain function is added beside methods. Its tools would be missing with no error.
// Only a main package is checked, because the routers of a library are used by its importers.
func (p *parser) warnOfUnusedRouters() {
	if p.pkg.Name != "main" || len(p.out.Routers) < 2 {
		return
	}
	functions, usesMethod := p.routerUses()
	if len(functions) == 0 && !usesMethod {
		return // The program's main function is not written yet.
	}
	for _, router := range p.out.Routers {
		switch {
		case router.Name != "": // A router= is often an alternative that is left out on purpose.
		case router.Receiver != "" && !router.Interface: // Another package may call the method through an interface.
		case functions[router.Func()]:
		case router.Interface:
			p.diags.Warnf(router.Pos, "the methods of %s have a router of their own, which this program does not use; "+
				"pass the result of %s to the server too", router.Receiver, router.Func())
		default:
			p.diags.Warnf(router.Pos, "plain functions and embedded files have a router of their own, "+
				"which this program does not use; pass %s() to the server too", router.Func())
		}
	}
}

// routerUses returns the router functions that the package names, and whether it has a selector such
// as x.MCPRouter. It goes by names alone: the routers have no types before they are generated.
func (p *parser) routerUses() (functions map[string]bool, usesMethod bool) {
	prefix := model.RouterID{}.Func()
	namesRouter := func(content []byte) bool { return bytes.Contains(content, []byte(prefix)) }
	functions = map[string]bool{}
	for _, file := range slices.Concat(p.pkg.Files(namesRouter), p.pkg.OtherFiles(namesRouter)) {
		selected := map[*ast.Ident]bool{}
		for node := range ast.Preorder(file.Syntax) {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				selected[node.Sel] = true
			case *ast.Ident:
				if !strings.HasPrefix(node.Name, prefix) {
					continue
				}
				if selected[node] {
					usesMethod = true
				} else {
					functions[node.Name] = true
				}
			}
		}
	}
	return functions, usesMethod
}
