package emit

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/internal/model"
)

// handling holds the options that only a tool's handler has.
type handling struct {
	strict     bool
	structured bool
	wrapped    bool // the result goes in {"result": …}
}

func (g *generator) toolHandler(router *compile.Router, tool *compile.Tool) *jen.Statement {
	h := &tool.Handler
	return g.handler(router, h, handling{
		strict:     g.pkg.Strict,
		structured: !tool.TextOutput,
		wrapped:    h.Result == model.ResultValue && h.WrapsResult(),
	})
}

func (g *generator) resourceHandler(router *compile.Router, resource *compile.Resource) *jen.Statement {
	if resource.File == "" {
		return g.handler(router, &resource.Handler, handling{})
	}
	content := g.global("mcpFile" + camel(resource.Name))
	g.file.Anon("embed")
	g.declareLater(func() {
		g.declare(jen.Comment("//go:embed "+strconv.Quote(resource.File)), jen.Var().Id(content).Index().Add(g.predeclared("byte")))
	})
	return g.handlerFunc(g.local("call").Dot("SetBlob").Call(jen.Id(content)), g.succeed())
}

func (g *generator) handlerFunc(body ...jen.Code) *jen.Statement {
	return jen.Func().
		Params(g.local("ctx").Add(g.library("context", "Context")), g.local("call").Op("*").Add(g.runtime("Call"))).
		Add(g.predeclared("error")).
		Block(body...)
}

// handler decodes the arguments, calls the user's function, and sets its result.
func (g *generator) handler(router *compile.Router, h *model.Handler, how handling) *jen.Statement {
	return g.handlerFunc(slices.Concat(g.decodeArgs(h, how), g.invoke(router, h), g.reply(h, how))...)
}

func (g *generator) succeed() *jen.Statement { return jen.Return(g.predeclared("nil")) }

func (g *generator) failed() *jen.Statement { return g.local("err").Op("!=").Add(g.predeclared("nil")) }

// decodeArgs returns the statements that fill in the variable args.
func (g *generator) decodeArgs(h *model.Handler, how handling) []jen.Code {
	if h.ListedArgs() == nil {
		return nil
	}
	var statements []jen.Code
	target := variable(g.local("args"))
	if h.Args != nil {
		g.declareStruct(h.Args, h.Params)
		statements = append(statements, jen.Var().Add(g.local("args")).Add(g.goType(h.Args.Go)))
	}
	if h.View.Args != nil {
		statements, target = append(statements, g.declareView(h)), variable(g.local("view"))
	}
	decoder := g.local("call").Dot("Decoder").Call()
	if how.strict {
		decoder.Dot("Strict").Call()
	}
	return append(statements,
		g.local("d").Op(":=").Add(decoder),
		g.decode(h.ListedArgs(), g.local("d"), target),
		jen.If(g.local("err").Op(":=").Add(g.local("d")).Dot("Err").Call(), g.failed()).Block(
			jen.Return(g.runtime("InvalidArguments").Call(g.local("err"))),
		),
	)
}

// declareStruct declares t, the struct for a function's plain parameters or named results, unless body is nil.
func (g *generator) declareStruct(t *model.Type, body *model.GoType) {
	if body == nil || g.structs[body] {
		return
	}
	g.structs[body] = true // a function may be both a tool and a prompt
	g.declareLater(func() { g.declare(jen.Type().Add(g.goType(t.Go), g.goType(body))) })
}

// invoke returns the statements that call the user's function, and return its
// error. They leave its value in the variable result, and the Out of the
// official SDK's typed handler in out.
func (g *generator) invoke(router *compile.Router, h *model.Handler) []jen.Code {
	function := g.receiver(router).Dot(h.Func)
	if router.Receiver == "" {
		function = g.user(h.Func)
	}
	call := function.Call(g.callArguments(h)...)
	fail := jen.Return(g.local("err"))
	if h.UsesGoSDK() {
		fail = jen.Return(g.goSDK("Error").Call(g.local("err")))
	}
	if h.Result == model.ResultNone && h.Error {
		return []jen.Code{jen.If(g.local("err").Op(":=").Add(call), g.failed()).Block(fail)}
	}
	if h.Result == model.ResultNone {
		return []jen.Code{call}
	}

	var statements []jen.Code
	targets, assign := []jen.Code{g.local("result")}, ":="
	switch {
	case h.SDKOutput:
		targets = append(targets, g.local("out"))
	case h.Results != nil:
		g.declareStruct(h.Value, h.Results)
		targets, assign = g.eachField("result", h.Results), "="
		statements = append(statements, jen.Var().Add(g.local("result"), g.goType(h.Value.Go)))
		if h.Error {
			statements = append(statements, jen.Var().Add(g.local("err"), g.predeclared("error")))
		}
	}
	if !h.Error {
		return append(statements, jen.List(targets...).Op(assign).Add(call))
	}
	return append(statements, jen.List(append(targets, g.local("err"))...).Op(assign).Add(call), jen.If(g.failed()).Block(fail))
}

func (g *generator) callArguments(h *model.Handler) []jen.Code {
	var arguments []jen.Code
	if h.Context {
		arguments = append(arguments, g.local("ctx"))
	}
	if h.SDKRequest {
		arguments = append(arguments, g.goSDK("Request").Call(g.local("ctx"), g.local("call")))
	}
	switch args := variable(g.local("args")); {
	case h.Params != nil:
		arguments = append(arguments, g.eachField("args", h.Params)...)
		if last := len(arguments) - 1; h.Variadic {
			arguments[last] = jen.Add(arguments[last]).Op("...")
		}
	case h.ArgsPointer:
		arguments = append(arguments, args.address())
	case h.Args != nil:
		arguments = append(arguments, args.value())
	}
	return arguments
}

func (g *generator) eachField(local string, body *model.GoType) []jen.Code {
	return mapped(body.Fields, func(field model.GoField) *jen.Statement { return g.local(local).Dot(field.Name) })
}
