package parse

import (
	"cmp"
	"go/types"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/shared/mcpapps"
)

func (p *parser) readInfo(f *function, d *directive.Directive) model.Info {
	name := directive.SnakeCase(f.obj.Name())
	if d.Name != directive.Resource {
		name = p.defaults().Get("prefix").Text() + name
	}
	info := p.infoOf(d, name)
	if doc := d.Get("doc"); doc != nil {
		info.Description = p.readDoc(doc)
	} else {
		info.Description = directive.DescribeFunction(f.note.text, f.obj.Name())
	}
	return info
}

func (p *parser) infoOf(d *directive.Directive, defaultName string) model.Info {
	if group := d.Get("group"); strings.Contains(group.Text(), ",") {
		p.diags.Errorf(group.Pos, "group takes one name, and --groups could not select %s, since it splits at commas; "+
			"keep one", group.Raw)
	}
	return model.Info{
		Name:  cmp.Or(d.Get("name").Text(), defaultName),
		Title: d.Get("title").Text(),
		Group: d.Get("group").Text(),
		Pos:   d.Pos,
	}
}

func (p *parser) readTool(f *function, d *directive.Directive) *model.Tool {
	output := cmp.Or(d.Get("output").Text(), p.defaults().Get("output").Text())
	tool := &model.Tool{
		Info:     p.readInfo(f, d),
		Aliases:  d.Get("alias").Strings(),
		Scopes:   d.Get("scope").Strings(),
		Timeout:  d.Get("timeout").Duration(),
		UI:       d.Get("ui").Text(),
		Meta:     d.Get("meta").JSON(),
		Icons:    p.readIcons(d),
		Silenced: d.Get("nolint").Strings(),
		Hints: model.Hints{
			ReadOnly:    hint(d.Get("readonly")),
			Destructive: hint(d.Get("destructive")),
			Idempotent:  hint(d.Get("idempotent")),
			OpenWorld:   hint(d.Get("openworld")),
		},
		Handler: p.handlerFor(f, p.toolResult(f, output)),
	}
	// Named results have no value for json.Marshal, so output=json sends them as output=text does.
	tool.TextOutput = (output == "text" || output == "json") && tool.Handler.Result == model.ResultValue

	if tool.Description == "" && d.Get("doc") == nil && !d.Faulty {
		p.diags.Errorf(d.Pos, "the tool %s has no description, and a model chooses tools by it; "+
			"write a comment above %s, or add doc=FILE.md", tool.Name, f.obj.Name())
	}
	if task := d.Get("task"); task != nil {
		tool.Task = model.ParseTaskMode(cmp.Or(task.Text(), "true"))
	}
	p.checkToolKeys(tool, d)
	p.checkToolResult(f, tool, d)
	p.checkArgs(f, func(args *model.Type) {
		switch {
		case args.Kind == model.Invalid || args.JSONKind() == jsontree.Object:
		case args.Keywords.JSON != nil:
			p.diags.Errorf(f.argsSite.pos, `the arguments of a tool are a JSON object; `+
				`put "type":"object" in the json= schema of %s`, p.nameOf(args))
		case args.Kind != model.Custom: // which is reported for having no schema
			p.diags.Errorf(f.argsSite.pos, "the arguments of a tool are a JSON object, not %s; "+
				"make it a field of a struct", kindName(args))
		}
		p.checkHeaders(tool.Name, args)
	})
	return tool
}

func hint(arg *directive.Arg) *bool {
	if arg == nil {
		return nil
	}
	return new(arg.On())
}

// toolResult says how a tool's result is sent, given its output= key.
func (p *parser) toolResult(f *function, output string) model.ResultKind {
	switch {
	case f.result == nil:
		return model.ResultNone
	case f.handler.SDKOutput:
		return p.sdkOutputKind(f, output)
	case pointsTo(f.result, runtimePath, "Result"):
		return model.ResultContent
	case pointsTo(f.result, goSDKPath, sdkResultName):
		return model.ResultGoSDK
	case pointsTo(f.result, mcpGoPath, sdkResultName):
		return model.ResultMCPGo
	case output == "json" && f.handler.Results == nil:
		return model.ResultMarshaled
	case isString(f.result):
		return model.ResultText
	}
	return model.ResultValue
}

func (p *parser) checkToolKeys(tool *model.Tool, d *directive.Directive) {
	at := func(key string) diag.Position {
		if arg := d.Get(key); arg != nil {
			return arg.Pos
		}
		return d.Pos
	}
	checkName := func(key, name string) {
		if !model.ValidToolName(name) {
			p.diags.Errorf(at(key), "%q cannot name a tool; "+
				"give %s= 1 to 128 ASCII letters, digits, \"_\", \"-\" and \".\"", name, key)
		}
	}
	// A bad prefix is reported once, where it is written.
	if d.Get("name") != nil || p.validPrefix() {
		checkName("name", tool.Name)
	}
	for _, alias := range tool.Aliases {
		checkName("alias", alias)
	}
	for _, scope := range tool.Scopes {
		if !model.ValidScope(scope) {
			p.diags.Errorf(at("scope"), "%q is not an OAuth scope; "+
				"use printable ASCII with no spaces, and commas between scopes", scope)
		}
	}
	if d.Get("readonly").On() && d.Get("destructive").On() {
		p.diags.Errorf(at("destructive"), "a tool cannot be both readonly and destructive; remove one")
	}
	if tool.UI != "" && !strings.HasPrefix(tool.UI, mcpapps.Scheme) {
		p.diags.Errorf(at("ui"), "ui takes the URI of an MCP Apps resource, which starts with %s, not %s",
			mcpapps.Scheme, tool.UI)
	}
	ui := tool.Meta.Get("ui")
	hasOtherURI := ui.Has("resourceUri") && ui.Get("resourceUri").Text() != tool.UI
	if tool.UI != "" && ui != nil && (ui.Kind() != jsontree.Object || hasOtherURI) {
		p.diags.Errorf(at("meta"), `ui= sets _meta.ui.resourceUri, which would replace what meta has there; `+
			`make its "ui" an object with no "resourceUri"`)
	}
}

func (p *parser) readIcons(d *directive.Directive) *jsontree.Value {
	arg := d.Get("icons")
	for _, icon := range arg.JSON().Items() {
		if problem := model.IconProblem(icon); problem != "" {
			p.diags.Errorf(arg.Pos, "%s", problem)
		}
	}
	return arg.JSON()
}

// validPrefix reports an error if the package's prefix= cannot start a tool's name.
func (p *parser) validPrefix() bool {
	prefix := p.defaults().Get("prefix")
	if prefix == nil || model.ValidToolName(prefix.Text()) {
		return true
	}
	p.diags.Errorf(prefix.Pos, `%q cannot start a tool's name; use ASCII letters, digits, "_", "-" and "."`, prefix.Text())
	return false
}

func (p *parser) readPrompt(f *function, d *directive.Directive) *model.Prompt {
	kind := model.ResultText
	if isMessages(f.result) {
		kind = model.ResultMessages
	} else if f.valid && (f.result == nil || !isString(f.result)) {
		p.diags.Errorf(p.position(f.obj), "%s is a prompt, so it must return string or []runtime.Message, and may add an error",
			f.obj.Name())
	}
	p.checkScalarArgs(f, "prompt", func([]*model.Field) {})
	return &model.Prompt{Info: p.readInfo(f, d), Meta: d.Get("meta").JSON(), Icons: p.readIcons(d), Handler: p.returning(f, kind)}
}

func isMessages(t types.Type) bool {
	slice, ok := types.Unalias(t).(*types.Slice)
	return ok && isNamed(slice.Elem(), runtimePath, "Message")
}
