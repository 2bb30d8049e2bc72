package emit

import (
	"path"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

const declaredPath = runtimePath + "/declared"

// configRouter writes MCPConfigRouter, which passes the config's listing and its spec to declared.Open.
func (g *generator) configRouter() {
	config, file := g.result.Package.Config, filepath.Base(g.result.Package.ConfigFile)
	arguments := []jen.Code{
		g.local("ctx"), g.local("options"),
		g.laterCall("mcpConfigListing", g.runtime("Router"), func() jen.Code { return g.configListing(file) }),
		g.laterCall("mcpConfigSpec", jen.Op("*").Add(g.library(declaredPath+"/spec", "Config")), func() jen.Code {
			return jen.Op("&").Add(g.plainData(reflect.ValueOf(config.Spec)))
		}),
	}
	for _, name := range config.Packages() {
		arguments = append(arguments, g.library(path.Join(declaredPath, name), "Open"))
	}
	if slices.ContainsFunc(config.Spec.Tools, hasV2Keys) {
		g.needsV2()
	}
	g.declare(
		jen.Comment("// MCPConfigRouter returns what the package's TOML config offers over MCP. It reads"),
		jen.Comment("// the environment and connects now. Close the closer once the server has stopped."),
		jen.Func().Id("MCPConfigRouter").
			Params(g.local("ctx").Add(g.library("context", "Context")), g.local("options").Add(g.library(declaredPath, "Options"))).
			Params(g.runtime("Router"), g.library("io", "Closer"), g.predeclared("error")).
			Block(jen.Return(g.library(declaredPath, "Open").Call(arguments...))),
	)
}

// hasV2Keys reports whether a tool sets a field that a runtime without SupportsGeneratedV2 lacks.
func hasV2Keys(tool spec.Tool) bool {
	return tool.Headers != nil || tool.Body != "" || slices.ContainsFunc(tool.Params, func(p spec.Param) bool {
		return p.In != "" || p.WireName != "" || p.Explode || p.EncodeSlash || p.Schema != ""
	})
}

// laterCall calls a function of no arguments, which is declared after the current declaration.
func (g *generator) laterCall(baseName string, result jen.Code, value func() jen.Code) *jen.Statement {
	name := g.global(baseName)
	g.declareLater(func() { g.declare(jen.Func().Id(name).Params().Add(result).Block(jen.Return(value()))) })
	return jen.Id(name).Call()
}

func (g *generator) configListing(file string) jen.Code {
	router, table := g.result.Config, g.routerFields(path.Join(g.pkg.Path, file))
	g.list(&table, "Tool", mapped(router.Tools, func(tool *compile.Tool) *jen.Statement {
		return g.laterCall("mcpTool"+camel(tool.Name), g.runtime("Tool"), func() jen.Code {
			return g.runtime("Tool").Add(onLines(g.toolFields(router, tool)...))
		})
	}))
	g.list(&table, "Prompt", mapped(router.Prompts, func(prompt *compile.Prompt) *jen.Statement {
		return onLines(g.promptFields(prompt)...)
	}))
	g.list(&table, "Resource", mapped(router.Resources, func(resource *compile.Resource) *jen.Statement {
		return onLines(g.resourceFields(resource)...)
	}))
	return g.runtime("Router").Add(onLines(table...))
}
