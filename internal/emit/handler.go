package emit

import (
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
	return g.handlerFunc(g.local("call").Dot("SetBlob").Call(jen.Id(content)))
}

func (g *generator) handlerFunc(body ...jen.Code) *jen.Statement {
	return jen.Func().
		Params(g.local("ctx").Add(g.library("context", "Context")), g.local("call").Op("*").Add(g.runtime("Call"))).
		Add(g.predeclared("error")).
		Block(append(body, jen.Return(g.predeclared("nil")))...)
}

// handler decodes the arguments, calls the user's function, and sets its result.
func (g *generator) handler(router *compile.Router, h *model.Handler, how handling) *jen.Statement {
	var body, arguments []jen.Code
	failed := func() *jen.Statement { return g.local("err").Op("!=").Add(g.predeclared("nil")) }
	if h.Context {
		arguments = append(arguments, g.local("ctx"))
	}
	if h.Args != nil {
		args, decoder := variable(g.local("args")), g.local("call").Dot("Decoder").Call()
		if how.strict {
			decoder.Dot("Strict").Call()
		}
		body = append(body,
			jen.Var().Add(g.local("args")).Add(g.goType(h.Args.Go)),
			g.local("d").Op(":=").Add(decoder),
			g.decode(h.Args, g.local("d"), args),
			jen.If(g.local("err").Op(":=").Add(g.local("d")).Dot("Err").Call(), failed()).Block(
				jen.Return(g.runtime("InvalidArguments").Call(g.local("err"))),
			),
		)
		if h.ArgsPointer {
			arguments = append(arguments, args.address())
		} else {
			arguments = append(arguments, args.value())
		}
	}

	call := g.local("r").Dot(h.Func).Call(arguments...)
	if router.Receiver == "" {
		call = g.user(h.Func).Call(arguments...)
	}
	switch {
	case h.Result == model.ResultNone && h.Error:
		body = append(body, jen.If(g.local("err").Op(":=").Add(call), failed()).Block(jen.Return(g.local("err"))))
	case h.Result == model.ResultNone:
		body = append(body, call)
	case h.Error:
		body = append(body,
			jen.List(g.local("result"), g.local("err")).Op(":=").Add(call),
			jen.If(failed()).Block(jen.Return(g.local("err"))),
		)
	default:
		body = append(body, g.local("result").Op(":=").Add(call))
	}
	return g.handlerFunc(append(body, g.reply(h, how))...)
}

var setters = map[model.ResultKind]string{
	model.ResultText: "SetText", model.ResultContent: "SetResult", model.ResultMessages: "SetMessages", model.ResultBytes: "SetBlob",
}

func (g *generator) reply(h *model.Handler, how handling) *jen.Statement {
	if h.Result == model.ResultNone {
		return g.local("call").Dot("SetText").Call(jen.Lit("ok"))
	}
	if h.Result != model.ResultValue {
		return g.local("call").Dot(setters[h.Result]).Call(g.local("result"))
	}
	encoder := g.local("call").Dot("JSONText").Call()
	if how.structured {
		encoder = g.local("call").Dot("Structured").Call()
	}
	encode := func(e *jen.Statement) *jen.Statement {
		result := variable(g.local("result"))
		if h.Value.Kind == model.Pointer {
			return g.wire("EncodeNonNil").Call(e, result.address(), g.codecValue(encoding, h.Value.Elem))
		}
		return g.encode(h.Value, e, result)
	}
	if !how.wrapped {
		return encode(encoder)
	}
	return jen.If(g.local("e").Op(":=").Add(encoder), g.local("e").Dot("Object").Call()).Block(
		encode(g.local("e").Dot("Key").Call(jen.Lit(model.ResultKey))),
		g.local("e").Dot("EndObject").Call(),
	)
}
