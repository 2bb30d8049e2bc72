package parse

import (
	"go/ast"
	"go/types"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// The types of the two Go SDKs that a tool's signature may have.
const (
	goSDKPath = model.GoSDKPath
	mcpGoPath = model.MCPGoPath

	sdkRequestName = "CallToolRequest"
	sdkResultName  = "CallToolResult"
)

func (o operand) isSDKRequest() bool {
	t := indirect(o.typ)
	return isNamed(t, goSDKPath, sdkRequestName) || isNamed(t, mcpGoPath, sdkRequestName)
}

// readSDKParams reads the parameters of the official SDK's typed handler that follow the context.
func (p *parser) readSDKParams(f *function, params []operand) {
	request := params[0]
	switch {
	case isNamed(indirect(request.typ), mcpGoPath, sdkRequestName):
		p.diags.Errorf(request.site.pos, "%s takes mcp-go's request, which mcpgen cannot supply; take the arguments "+
			"as a struct or as plain parameters, and get the rest from runtime.RequestFrom(ctx)", f.obj.Name())
		return
	case len(params) != 2 || !pointsTo(request.typ, goSDKPath, sdkRequestName):
		p.diags.Errorf(request.site.pos, "%s needs one type after the request to give its input schema; "+
			"write (ctx context.Context, req *mcp.CallToolRequest, args T), with struct{} for no arguments", f.obj.Name())
		return
	}
	f.handler.SDKRequest = true
	args := params[1]
	if isAny(args.typ) {
		args.typ = types.NewMap(types.Typ[types.String], args.typ) // what the SDK passes for any
	}
	p.readArgs(f, args)
	p.warnOfSession(f, request.v.Name())
}

// warnOfSession warns if the function's own body uses the session of its request.
func (p *parser) warnOfSession(f *function, request string) {
	decl, ok := f.note.declaration.Node.(*ast.FuncDecl)
	if !ok || decl.Body == nil {
		return
	}
	for node := range ast.Preorder(decl.Body) {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok || selector.Sel.Name != "Session" && selector.Sel.Name != "GetSession" {
			continue
		}
		if x, ok := selector.X.(*ast.Ident); ok && x.Name == request {
			p.diags.Warnf(p.program.Position(selector.Pos()), "%s uses %s.%s, which is nil unless the tool is mounted on "+
				"the official SDK's server with package gosdk; runtime.Progress, Log and Elicit need no session",
				f.obj.Name(), request, selector.Sel.Name)
			return
		}
	}
}

// sdkOutputKind says how the Out of the official SDK's typed handler is sent.
// Only an object can have an output schema without being wrapped, which would
// change the reply. Any other Out is sent as the SDK sends an any.
func (p *parser) sdkOutputKind(f *function, output string) model.ResultKind {
	if isAny(f.result) || output == "json" || output == "text" {
		return model.ResultMarshaled
	}
	out := p.resolve(f.result).NonNil()
	if output == "structured" || out.Kind == model.Invalid || out.JSONKind() == jsontree.Object {
		return model.ResultValue
	}
	p.diags.Warnf(f.resultSite.pos, "%s returns %s, which is not a JSON object, so the tool lists no output schema; "+
		`add output=json to keep it so, or output=structured to send {"result": …} with a schema`,
		f.obj.Name(), p.typeName(f.result))
	return model.ResultMarshaled
}

// refuseSDKTypes reports a prompt or a resource that has the signature of an SDK's tool.
func (p *parser) refuseSDKTypes(f *function, d *directive.Directive) {
	if f.handler.SDKRequest || f.handler.SDKOutput {
		p.diags.Errorf(d.Pos, "%s has the signature of a tool of the official SDK, so it cannot be a %s; "+
			"remove its mcp.CallToolRequest and mcp.CallToolResult", f.obj.Name(), d.Name)
	}
}

func isAny(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("any").Type()) }
