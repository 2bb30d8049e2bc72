package emit

import (
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/projection"
)

func (g *generator) router(router *compile.Router) {
	var params, arguments []jen.Code
	switch {
	case router.Interface:
		params, arguments = []jen.Code{g.receiver(router).Add(g.user(router.Receiver))}, []jen.Code{g.receiver(router)}
	case router.Receiver != "":
		params, arguments = []jen.Code{g.receiver(router).Op("*").Add(g.user(router.Receiver))}, []jen.Code{g.receiver(router)}
	}
	// Each entry has a function of its own, because one huge function is slow to compile.
	entry := func(kind string, h *model.Handler, name string, describe func() fields) *jen.Statement {
		function := g.global("mcp" + kind + entryLabel(router, h, name))
		g.declareLater(func() {
			g.declare(jen.Func().Id(function).Params(params...).Add(g.runtime(kind)).Block(
				jen.Return(g.runtime(kind).Add(onLines(describe()...))),
			))
		})
		return jen.Id(function).Call(arguments...)
	}

	table := g.routerFields(g.routerName(router))
	g.list(&table, "Tool", mapped(router.Tools, func(tool *compile.Tool) *jen.Statement {
		return entry("Tool", &tool.Handler, tool.Name, func() fields {
			f := g.toolFields(router, tool)
			if tool.Task != model.TaskPollStatus { // which the runtime answers
				f.add("Handler", g.toolHandler(router, tool))
			}
			return f
		})
	}))
	g.list(&table, "Prompt", mapped(router.Prompts, func(prompt *compile.Prompt) *jen.Statement {
		return entry("Prompt", &prompt.Handler, prompt.Name, func() fields {
			f := g.promptFields(prompt)
			f.add("Handler", g.handler(router, &prompt.Handler, handling{}))
			return f
		})
	}))
	g.list(&table, "Resource", mapped(router.Resources, func(resource *compile.Resource) *jen.Statement {
		return entry("Resource", &resource.Handler, resource.Name, func() fields {
			f := g.resourceFields(resource)
			f.add("Handler", g.resourceHandler(router, resource))
			return f
		})
	}))
	declaration := jen.Func().Id(router.Func()).Params(params...)
	if router.Receiver != "" && !router.Interface {
		declaration = jen.Func().Params(params...).Id(router.Func()).Params()
	}
	g.declare(
		jen.Comment(routerComment(router)),
		declaration.Add(g.runtime("Router")).Block(jen.Return(g.runtime("Router").Add(onLines(table...)))),
	)
}

// receiver returns the variable whose methods the router's handlers call.
func (g *generator) receiver(router *compile.Router) *jen.Statement {
	if router.Interface {
		return g.local("v")
	}
	return g.local("r")
}

// routerName returns the name by which the runtime's errors and Server.Remove know a router.
func (g *generator) routerName(router *compile.Router) string {
	name := g.pkg.Path
	if router.Receiver != "" {
		name += "." + router.Receiver
	}
	if router.Name != "" {
		name += "." + router.Func()
	}
	return name
}

func routerComment(router *compile.Router) string {
	subject := "this package's functions"
	if router.Receiver != "" {
		subject = "the methods of " + router.Receiver
	}
	if router.Name != "" {
		subject += " with router=" + router.Name
	}
	return "// " + router.Func() + " returns what " + subject + " offer over MCP."
}

func (g *generator) routerFields(name string) fields {
	var f fields
	f.text("Name", name)
	f.add("Profiles", jen.Index().Add(g.runtime("Profile")).Values(mapped(g.result.Profiles, g.profile)...))
	return f
}

// list adds a field such as Tools, a slice of the runtime type kind, unless it is empty.
func (g *generator) list(f *fields, kind string, elements []jen.Code) {
	if len(elements) > 0 {
		f.add(kind+"s", jen.Index().Add(g.runtime(kind)).Add(onLines(elements...)))
	}
}

func (g *generator) profile(name string) *jen.Statement {
	return g.runtime("Profile" + profileLabel(name))
}

func profileLabel(name string) string {
	if name == projection.OpenAIStrict {
		return "OpenAIStrict"
	}
	return camel(name)
}

// toolFields returns the fields of a runtime.Tool, except for its handler. The
// schemas are constants, which follow the tool.
func (g *generator) toolFields(router *compile.Router, tool *compile.Tool) fields {
	base, constant := "mcp"+entryLabel(router, &tool.Handler, tool.Name), g.schemaConstants()
	schemas := func(p compile.Projection) map[string]jen.Code {
		written := map[string]jen.Code{}
		if p.Input != nil {
			written["InputSchema"] = constant(base+"Input"+profileLabel(p.Profile), p.Input)
		}
		if p.Output != nil {
			written["OutputSchema"] = constant(base+"Output"+profileLabel(p.Profile), p.Output)
		}
		return written
	}
	listing, written := tool.Listing(), schemas(compile.Projection{Input: tool.Input.JSON, Output: tool.Output.JSON})
	projections := make([]jen.Code, len(tool.Projections))
	for i, p := range tool.Projections {
		projected := schemas(p)
		projected["Profile"] = g.profile(p.Profile)
		projections[i] = jen.Values(g.structFields(reflect.ValueOf(listing.Projections[i]), projected)...)
	}
	written["Projections"] = jen.Index().Add(g.runtime("Projection")).Add(onLines(projections...))
	return g.structFields(reflect.ValueOf(listing), written)
}

func (g *generator) promptFields(prompt *compile.Prompt) fields {
	if prompt.Meta != nil || prompt.Icons != nil {
		g.needsV2()
	}
	return g.structFields(reflect.ValueOf(prompt.Listing()), nil)
}

func (g *generator) resourceFields(resource *compile.Resource) fields {
	if resource.Meta != nil || resource.Icons != nil {
		g.needsV2()
	}
	return g.structFields(reflect.ValueOf(resource.Listing()), nil)
}
