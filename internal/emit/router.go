package emit

import (
	"strconv"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/projection"
)

func (g *generator) router(router *compile.Router) {
	name, comment := g.pkg.Path, "// MCPRouter returns what this package's functions offer over MCP."
	declaration := jen.Func()
	var params, arguments []jen.Code
	if router.Receiver != "" {
		name, comment = name+"."+router.Receiver, "// MCPRouter returns what the methods of "+router.Receiver+" offer over MCP."
		params, arguments = []jen.Code{g.local("r").Op("*").Add(g.user(router.Receiver))}, []jen.Code{g.local("r")}
		declaration.Params(params...)
	}
	// Each entry has a function of its own, as compile time grows faster than a function's size.
	entry := func(kind string, h *model.Handler, name string, describe func() fields) *jen.Statement {
		function := g.global("mcp" + kind + entryLabel(router, h, name))
		g.declareLater(func() {
			g.declare(jen.Func().Id(function).Params(params...).Add(g.runtime(kind)).Block(
				jen.Return(g.runtime(kind).Add(onLines(describe()...))),
			))
		})
		return jen.Id(function).Call(arguments...)
	}

	table := g.routerFields(name)
	g.list(&table, "Tool", mapped(router.Tools, func(tool *compile.Tool) *jen.Statement {
		return entry("Tool", &tool.Handler, tool.Name, func() fields {
			f := g.toolFields(router, tool)
			f.add("Handler", g.toolHandler(router, tool))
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
			g.flag(&f, "Static", resource.File != "")
			f.add("Handler", g.resourceHandler(router, resource))
			return f
		})
	}))
	g.declare(
		jen.Comment(comment),
		declaration.Id("MCPRouter").Params().Add(g.runtime("Router")).Block(jen.Return(g.runtime("Router").Add(onLines(table...)))),
	)
}

func (g *generator) routerFields(name string) fields {
	var f fields
	f.text("Name", name)
	f.add("Profiles", jen.Index().Add(g.runtime("Profile")).Values(mapped(g.result.Profiles, g.profile)...))
	return f
}

// list adds a field such as Tools, a slice of the runtime type kind, unless it is empty.
func (g *generator) list(f *fields, kind string, elements []jen.Code) {
	g.listAs(f, kind+"s", kind, elements)
}

func (g *generator) listAs(f *fields, field, kind string, elements []jen.Code) {
	if len(elements) > 0 {
		f.add(field, jen.Index().Add(g.runtime(kind)).Add(onLines(elements...)))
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

func infoFields(info model.Info) fields {
	var f fields
	f.text("Name", info.Name)
	f.text("Title", info.Title)
	if info.Description != "" {
		f.add("Description", proseLiteral(info.Description))
	}
	f.text("Group", info.Group)
	return f
}

// toolFields returns all of a runtime.Tool but its handler.
func (g *generator) toolFields(router *compile.Router, tool *compile.Tool) fields {
	f, base := infoFields(tool.Info), "mcp"+entryLabel(router, &tool.Handler, tool.Name)
	constant := g.schemaConstants()
	addSchemas := func(f *fields, p compile.Projection) {
		if p.Input != nil {
			f.add("InputSchema", constant(base+"Input"+profileLabel(p.Profile), p.Input))
		}
		if p.Output != nil {
			f.add("OutputSchema", constant(base+"Output"+profileLabel(p.Profile), p.Output))
		}
	}
	addSchemas(&f, compile.Projection{Input: tool.Input.JSON, Output: tool.Output.JSON})
	g.list(&f, "Projection", mapped(tool.Projections, func(p compile.Projection) *jen.Statement {
		var projected fields
		projected.add("Profile", g.profile(p.Profile))
		addSchemas(&projected, p)
		return jen.Values(projected...)
	}))
	if hints := g.hints(tool.Hints); len(hints) > 0 {
		f.add("Annotations", g.runtime("Annotations").Values(hints...))
	}
	f.text("Meta", tool.ListedMeta.String())
	f.text("Icons", tool.Icons.String())
	if len(tool.Aliases) > 0 {
		f.add("Aliases", g.stringList(tool.Aliases))
	}
	if len(tool.Scopes) > 0 {
		f.add("Scopes", g.stringList(tool.Scopes))
	}
	if tool.Timeout != 0 {
		f.add("Timeout", g.duration(tool.Timeout))
	}
	g.list(&f, "Header", mapped(tool.Headers, func(header compile.Header) *jen.Statement {
		var h fields
		h.text("Name", header.Name)
		h.add("Path", g.stringList(header.Path))
		return jen.Values(h...)
	}))
	return f
}

func (g *generator) hints(hints model.Hints) fields {
	var f fields
	add := func(name string, hint *bool) {
		if hint != nil {
			f.add(name, g.runtime("Hint"+camel(strconv.FormatBool(*hint))))
		}
	}
	add("ReadOnly", hints.ReadOnly)
	add("Destructive", hints.Destructive)
	add("Idempotent", hints.Idempotent)
	add("OpenWorld", hints.OpenWorld)
	return f
}

func (g *generator) duration(d time.Duration) *jen.Statement {
	unit, name := time.Nanosecond, "Nanosecond"
	switch {
	case d%time.Second == 0:
		unit, name = time.Second, "Second"
	case d%time.Millisecond == 0:
		unit, name = time.Millisecond, "Millisecond"
	}
	return jen.Id(strconv.FormatInt(int64(d/unit), 10)).Op("*").Add(g.library("time", name))
}

// promptFields returns all of a runtime.Prompt but its handler.
func (g *generator) promptFields(prompt *compile.Prompt) fields {
	f := infoFields(prompt.Info)
	g.list(&f, "Argument", mapped(prompt.Arguments, g.argument))
	return f
}

// resourceFields returns all of a runtime.Resource but its handler and Static.
func (g *generator) resourceFields(resource *compile.Resource) fields {
	var f fields
	f.text("URI", resource.URI)
	f = append(f, infoFields(resource.Info)...)
	f.text("MIMEType", resource.MIME)
	g.listAs(&f, "Variables", "Argument", mapped(resource.Variables, g.argument))
	return f
}

func (g *generator) argument(argument compile.Argument) *jen.Statement {
	f := infoFields(model.Info{Name: argument.Name, Title: argument.Title, Description: argument.Description})
	g.flag(&f, "Required", argument.Required)
	if len(argument.Values) > 0 {
		f.add("Values", g.stringList(argument.Values))
	}
	return jen.Values(f...)
}
