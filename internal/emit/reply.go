package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/model"
)

// setters are the methods of runtime.Call that take a kind of result as it is.
var setters = map[model.ResultKind]string{
	model.ResultText:     "SetText",
	model.ResultContent:  "SetResult",
	model.ResultMessages: "SetMessages",
	model.ResultBytes:    "SetBlob",
}

// reply returns the statements that give the function's result to the call, and return.
func (g *generator) reply(h *model.Handler, how handling) []jen.Code {
	call := func(method string, arguments ...jen.Code) *jen.Statement {
		return g.local("call").Dot(method).Call(arguments...)
	}
	switch {
	case h.SDKOutput || h.Result == model.ResultGoSDK:
		return []jen.Code{jen.Return(g.goSDKReply(h, how))}
	case h.Result == model.ResultMCPGo:
		g.needsV2()
		return append(g.marshalResult(), jen.Return(call("SetResultJSON", g.local("value"))))
	case h.Result == model.ResultMarshaled:
		return g.marshaledReply(h.Marshaled)
	case h.Result == model.ResultNone:
		return []jen.Code{call("SetText", jen.Lit("ok")), g.succeed()}
	case h.Result != model.ResultValue:
		return []jen.Code{call(setters[h.Result], g.local("result")), g.succeed()}
	}
	encoder := call("JSONText")
	if how.structured {
		encoder = call("Structured")
	}
	return []jen.Code{g.encodeResult(h, how, encoder, variable(g.local("result"))), g.succeed()}
}

// encodeResult returns the statement that writes a ResultValue, which is at a place.
func (g *generator) encodeResult(h *model.Handler, how handling, encoder *jen.Statement, at place) *jen.Statement {
	encode := func(e *jen.Statement) *jen.Statement {
		switch {
		case h.Value.Kind != model.Pointer:
			return g.encode(h.Value, e, at)
		case h.Value.Elem.IsMessage(): // gRPC sends the empty message for nil
			g.needsV2()
			return g.wire("EncodeProtoMessage").Call(e, at.address(), g.codecValue(encoding, h.Value.Elem))
		case h.SDKOutput: // the SDK sends the zero value for nil
			return g.encode(h.Value.Elem, e, g.allocated(at))
		}
		return g.wire("EncodeNonNil").Call(e, at.address(), g.codecValue(encoding, h.Value.Elem))
	}
	encoder = g.withView(encoder, &h.View)
	if !how.wrapped {
		return encode(encoder)
	}
	return jen.If(g.local("e").Op(":=").Add(encoder), g.local("e").Dot("Object").Call()).Block(
		encode(g.local("e").Dot("Key").Call(jen.Lit(model.ResultKey))),
		g.local("e").Dot("EndObject").Call(),
	)
}

// marshalResult returns the statements that put the result's JSON in the variable value.
func (g *generator) marshalResult() []jen.Code {
	return []jen.Code{
		jen.List(g.local("value"), g.local("err")).Op(":=").Add(g.library("encoding/json", "Marshal")).Call(g.local("result")),
		jen.If(g.failed()).Block(jen.Return(g.local("err"))),
	}
}

// marshaledReply is reply for output=json, and a result of type t.
func (g *generator) marshaledReply(t *model.GoType) []jen.Code {
	send := func(text string) []jen.Code {
		result := g.runtime("NewResult").Call(g.runtime("WholeText").Call(g.local(text)))
		return []jen.Code{g.local("call").Dot("SetResult").Call(result), g.succeed()}
	}
	if isPredeclared(t, "string") {
		return send("result")
	}
	var statements []jen.Code
	if isPredeclared(t, "any") {
		holdsString := jen.List(g.local("value"), jen.Id("ok")).Op(":=").Add(g.local("result")).Assert(g.predeclared("string"))
		statements = append(statements, jen.If(holdsString, jen.Id("ok")).Block(send("value")...))
	}
	return append(append(statements, g.marshalResult()...), send("value")...)
}

// goSDKReply returns the call that sends a result of the official SDK, with its Out if it has one.
func (g *generator) goSDKReply(h *model.Handler, how handling) *jen.Statement {
	reply := func(function string, out jen.Code) *jen.Statement {
		return g.goSDK(function).Call(g.local("ctx"), g.local("call"), g.local("result"), out)
	}
	out := variable(g.local("out"))
	switch {
	case !h.SDKOutput:
		return reply("Reply", g.predeclared("nil"))
	case h.Result == model.ResultValue:
		return reply("ReplyEncoded", jen.Func().Params(g.coderParam(encoding)).Block(g.encodeResult(h, how, g.local("e"), out)))
	case h.Marshaled.Kind == model.GoPointer:
		return reply("Reply", g.allocated(out).address())
	}
	return reply("Reply", out.value())
}

func (g *generator) goSDK(name string) *jen.Statement {
	g.needsV2()
	return g.library(runtimePath+"/gosdk", name)
}
