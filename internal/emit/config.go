package emit

import (
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/compile"
)

const declaredPath = runtimePath + "/declared"

// configRouter writes MCPConfigRouter, which hands what the config lists, and
// how to run it, to package declared.
func (g *generator) configRouter() {
	config, file := g.result.Package.Config, filepath.Base(g.result.Package.ConfigFile)
	arguments := []jen.Code{
		g.local("ctx"), g.local("options"),
		g.laterCall("mcpConfigListing", g.runtime("Router"), func() jen.Code { return g.configListing(file) }),
		g.laterCall("mcpConfigSpec", jen.Op("*").Add(g.library(declaredPath+"/spec", "Config")), func() jen.Code {
			return jen.Op("&").Add(g.plainData(reflect.ValueOf(config.Spec)))
		}),
	}
	sql, http, script := config.Kinds()
	for i, used := range []bool{sql, http, script} {
		if used {
			arguments = append(arguments, g.library(path.Join(declaredPath, []string{"sqltool", "httptool", "scripttool"}[i]), "Open"))
		}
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
	g.list(&table, "Prompt", mapped(router.Prompts, func(p *compile.Prompt) *jen.Statement { return onLines(g.promptFields(p)...) }))
	g.list(&table, "Resource", mapped(router.Resources, func(r *compile.Resource) *jen.Statement { return onLines(g.resourceFields(r)...) }))
	return g.runtime("Router").Add(onLines(table...))
}

// plainData writes a value of package spec. It goes by reflection, so that a
// field added there cannot be left out here.
func (g *generator) plainData(v reflect.Value) *jen.Statement {
	switch v.Kind() {
	case reflect.String:
		return textLiteral(v.String())
	case reflect.Bool:
		return g.predeclared("true") // false is left out
	case reflect.Int:
		return jen.Lit(int(v.Int()))
	case reflect.Int64:
		return g.duration(time.Duration(v.Int()))
	case reflect.Pointer:
		if v.Elem().Kind() == reflect.Struct {
			return jen.Op("&").Add(g.plainData(v.Elem()))
		}
		return g.predeclared("new").Call(g.plainData(v.Elem()))
	case reflect.Struct:
		return g.library(v.Type().PkgPath(), v.Type().Name()).Add(g.plainFields(v))
	}
	if texts, ok := reflect.TypeAssert[[]string](v); ok {
		return g.stringList(texts)
	}
	elements := make([]jen.Code, v.Len())
	for i := range elements {
		elements[i] = g.plainFields(v.Index(i))
	}
	return jen.Index().Add(g.library(v.Type().Elem().PkgPath(), v.Type().Elem().Name())).Add(onLines(elements...))
}

// plainFields writes a struct's braces. One that holds a list takes a line for each field.
func (g *generator) plainFields(v reflect.Value) *jen.Statement {
	var f fields
	long := false
	for field, value := range v.Fields() {
		if !value.IsZero() {
			f.add(field.Name, g.plainData(value))
		}
		long = long || field.Type.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct ||
			value.Kind() == reflect.String && strings.Contains(value.String(), "\n")
	}
	if long {
		return onLines(f...)
	}
	return jen.Values(f...)
}

// textLiteral gives each line of a text a line of its own, so that editing one is a one-line diff.
func textLiteral(text string) *jen.Statement {
	if text == "" {
		return stringLiteral(text)
	}
	return concatenation(mapped(slices.Collect(strings.Lines(text)), stringLiteral))
}
