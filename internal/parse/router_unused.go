package parse

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/model"
)

// routerUse is how source code refers to a router: MCPRouter, or x.MCPRouter for a method.
type routerUse struct {
	name   string
	method bool
}

// warnOfUnusedRouters warns where a program uses some of its routers and forgets another,
// as when a plain function is added beside methods. Its tools would be missing with no error.
// Only a main package is checked, because the routers of a library are used by its importers.
func (p *parser) warnOfUnusedRouters() {
	if p.pkg.Name != "main" || len(p.out.Routers) < 2 {
		return
	}
	used := p.routerUses()
	if len(used) == 0 {
		return // The program's main function is not written yet.
	}
	for _, router := range p.out.Routers {
		use := routerUse{router.Func(), router.Receiver != "" && !router.Interface}
		// A router= is often an alternative that is left out on purpose.
		if router.Name != "" || used[use] {
			continue
		}
		members, call := "plain functions and embedded files", router.Func()+"()"
		if router.Receiver != "" {
			members, call = "the methods of "+router.Receiver, "the result of "+router.Receiver+"."+router.Func()
		}
		if router.Interface {
			call = "the result of " + router.Func()
		}
		p.diags.Warnf(router.Pos, "%s have a router of their own, which this program does not use; "+
			"pass %s to the server too, as in the call to runtime.Main", members, call)
	}
}

// routerUses goes by names alone: the routers have no types before they are generated.
func (p *parser) routerUses() map[routerUse]bool {
	prefix := model.RouterID{}.Func()
	used := map[routerUse]bool{}
	for _, file := range slices.Concat(p.pkg.Files(nil), p.pkg.OtherFiles(nil)) {
		selected := map[*ast.Ident]bool{}
		for node := range ast.Preorder(file.Syntax) {
			switch node := node.(type) {
			case *ast.SelectorExpr:
				selected[node.Sel] = true
			case *ast.Ident:
				if strings.HasPrefix(node.Name, prefix) {
					used[routerUse{node.Name, selected[node]}] = true
				}
			}
		}
	}
	return used
}
