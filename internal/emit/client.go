package emit

import (
	"go/types"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/model"
)

const (
	clientPath = runtimePath + "/mcpclient"
	// connField has an unusual name because a method, which is named by the user, cannot have the same one.
	connField = "mcpConn"
)

// methodLocals are the localNames that a method of the client declares.
var methodLocals = []string{"args", "c", "call", "ctx", "err", "options", "result"}

// clientWriter writes the typed client.
type clientWriter struct {
	g             *generator
	args, results *mirror
}

func (g *generator) client() {
	g.needsV2()
	conn := g.library(clientPath, "Conn")
	g.declare(
		jen.Comment("// "+model.ClientType+" calls this package's tools on a server, with the types of their Go functions."),
		jen.Type().Id(model.ClientType).Struct(jen.Id(connField).Add(conn)),
	)
	g.declare(
		jen.Comment("// "+model.ClientConstructor+" returns a client. conn is a *mcptest.Client, or comes from gosdk.Conn."),
		jen.Func().Id(model.ClientConstructor).Params(jen.Id("conn").Add(conn)).Op("*").Id(model.ClientType).Block(
			jen.Return(jen.Op("&").Id(model.ClientType).Values(jen.Id("conn"))),
		),
	)
	w := &clientWriter{g, newMirror(encoding), newMirror(decoding)}
	for _, method := range g.pkg.Client.Methods {
		w.method(method)
	}
}

// outcome is what a method returns besides an error.
type outcome struct {
	declared []jen.Code // the results in its signature
	prepare  jen.Code   // declares the variable result, unless the signature does
	values   []jen.Code // what it returns if the call fails
	read     []jen.Code // the statements that follow a successful call
}

func (w *clientWriter) method(method *model.Method) {
	h := &method.Tool.Handler
	hasOptions := h.View.Args != nil
	// The body comes first, since a parameter must not hide a package that the body imports.
	out := w.outcome(method)
	start := w.g.local("call").Op(":=").Add(w.g.library(clientPath, "Call")).Values(w.callFields(method.Tool, hasOptions)...)
	params, encode := w.arguments(method, hasOptions)
	params = slices.Insert(params, 0, jen.Code(w.g.local("ctx").Add(w.g.library("context", "Context"))))
	if hasOptions {
		params = append(params, w.g.local("options").Op("...").Add(w.g.library(clientPath, "Option")))
	}

	do := w.g.local("call").Dot("Do").Call(w.g.local("ctx"))
	body := append([]jen.Code{out.prepare, start}, encode...)
	if out.read == nil {
		body = append(body, jen.Return(do))
	} else {
		fail := jen.Return(append(slices.Clip(out.values), w.g.local("err"))...)
		body = append(append(body, jen.If(w.g.local("err").Op(":=").Add(do), w.g.failed()).Block(fail)), out.read...)
	}
	w.g.declare(
		jen.Comment("// "+method.Name+" calls the tool "+strconv.Quote(method.Tool.Name)+"."),
		jen.Func().Params(w.g.local("c").Op("*").Id(model.ClientType)).Id(method.Name).Params(params...).
			Params(out.declared...).Block(body...),
	)
}

func (w *clientWriter) callFields(tool *model.Tool, hasOptions bool) fields {
	h := &tool.Handler
	var f fields
	f.add("Conn", w.g.local("c").Dot(connField))
	f.text("Tool", tool.Name)
	if hasOptions {
		f.add("Options", w.g.local("options"))
	}
	w.g.flag(&f, "Polled", tool.Task == model.TaskPoll)
	w.g.flag(&f, "Wrapped", h.Result == model.ResultValue && h.WrapsResult())
	w.g.flag(&f, "Budget", h.View.Budget > 0)
	return f
}

// arguments returns a method's parameters after the context, and the statements that encode them.
func (w *clientWriter) arguments(method *model.Method, hasOptions bool) (params, encode []jen.Code) {
	h, args := &method.Tool.Handler, variable(w.g.local("args"))
	encoder := w.g.local("call").Dot("Encoder").Call()
	switch {
	case h.Args == nil:
		return nil, nil
	case method.RawArgs:
		return []jen.Code{args.value().Add(w.g.library("encoding/json", "RawMessage"))},
			[]jen.Code{w.g.wire("EncodeRaw").Call(encoder, args.address())}
	case h.ArgsPointer: // nil is sent as the zero value
		return []jen.Code{args.value().Op("*").Add(w.g.goType(h.Args.Go))},
			[]jen.Code{w.g.encode(w.args.of(h.Args), encoder, pointerTo(w.g.wire("New").Call(args.address())))}
	case h.Params == nil:
		return []jen.Code{args.value().Add(w.g.goType(h.Args.Go))}, []jen.Code{w.g.encode(w.args.of(h.Args), encoder, args)}
	}
	var values []jen.Code
	for i, field := range h.Params.Fields {
		name, t := w.parameterName(field.Name), w.g.goType(field.Type)
		if h.Variadic && !hasOptions && i == len(h.Params.Fields)-1 {
			t = jen.Op("...").Add(w.g.goType(field.Type.Elem))
		}
		params, values = append(params, jen.Id(name).Add(t)), append(values, jen.Id(name))
	}
	return params, []jen.Code{w.g.encode(w.args.of(h.Args), encoder, variable(w.g.goType(h.Args.Go).Values(values...)))}
}

// parameterName returns the user's name for a parameter or a result, changed if the method's body needs that name.
func (w *clientWriter) parameterName(name string) string {
	isFreeLocal := slices.Contains(localNames, name) && !slices.Contains(methodLocals, name) && !w.g.referenced[name]
	if w.g.taken[name] && !isFreeLocal || types.Universe.Lookup(name) != nil {
		return name + "_"
	}
	return name
}

func (w *clientWriter) outcome(method *model.Method) outcome {
	h, result := &method.Tool.Handler, variable(w.g.local("result"))
	call := func(name string, arguments ...jen.Code) *jen.Statement {
		return w.g.local("call").Dot(name).Call(arguments...)
	}
	failure := w.g.local("err").Add(w.g.predeclared("error"))
	returning := func(t *jen.Statement, read ...jen.Code) outcome {
		return outcome{declared: []jen.Code{result.value().Add(t), failure}, values: []jen.Code{result.value()}, read: read}
	}
	// Go does not say whether a return statement reads result before or after a call that changes it.
	unmarshaling := func(t *jen.Statement, how string) outcome {
		return returning(t, w.g.local("err").Op("=").Add(call(how, result.address())),
			jen.Return(result.value(), w.g.local("err")))
	}
	switch {
	case method.RawResult || h.Result == model.ResultContent:
		return returning(jen.Op("*").Add(w.g.runtime("Result")), jen.Return(call("Result"), w.g.predeclared("nil")))
	case h.Result == model.ResultNone:
		return outcome{declared: []jen.Code{w.g.predeclared("error")}}
	case h.Result == model.ResultGoSDK:
		return unmarshaling(jen.Op("*").Add(w.g.library(model.GoSDKPath, "CallToolResult")), "UnmarshalWhole")
	case h.Result == model.ResultMCPGo:
		return unmarshaling(jen.Op("*").Add(w.g.library(model.MCPGoPath, "CallToolResult")), "UnmarshalWhole")
	case h.Result == model.ResultMarshaled && h.SDKOutput:
		return unmarshaling(w.g.goType(h.Marshaled), "UnmarshalOutput")
	case h.Result == model.ResultText, h.Result == model.ResultMarshaled && isPredeclared(h.Marshaled, "string"):
		return returning(w.g.predeclared("string"), jen.Return(call("Text")))
	case h.Result == model.ResultMarshaled:
		return unmarshaling(w.g.goType(h.Marshaled), "Unmarshal")
	}
	decode := w.g.decode(w.results.of(h.Value), call("Decoder"), result)
	if h.Results == nil {
		return returning(w.g.goType(h.Value.Go), decode, jen.Return(result.value(), call("Err")))
	}
	values := w.g.eachField("result", h.Results)
	declared := mapped(h.Results.Fields, func(field model.GoField) *jen.Statement {
		return jen.Id(w.parameterName(field.Name)).Add(w.g.goType(field.Type))
	})
	return outcome{
		declared: append(declared, failure), prepare: jen.Var().Add(result.value(), w.g.goType(h.Value.Go)),
		values: values, read: []jen.Code{decode, jen.Return(append(slices.Clip(values), call("Err"))...)},
	}
}

func isPredeclared(t *model.GoType, name string) bool {
	return t.Kind == model.GoNamed && t.Package == "" && t.Name == name
}
