package parse

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
)

// select=, fields and budget= give a tool a view of its result. The parser
// copies the types that the view changes, and does so before it checks the
// result. A type that is not selected is then never reported.

// viewer reads the view of one tool.
type viewer struct {
	p         *parser
	f         *function
	tool      *model.Tool
	directive *directive.Directive
	view      *model.View
	narrowed  map[narrowing]*model.Type
}

// checkToolResult applies a tool's view and checks its result, once the types are complete.
func (p *parser) checkToolResult(f *function, tool *model.Tool, d *directive.Directive) {
	p.checks = append(p.checks, func() {
		v := &viewer{p, f, tool, d, &tool.Handler.View, map[narrowing]*model.Type{}}
		if v.read() {
			p.reach(tool.Handler.Value, output, f.resultSite)
		}
	})
}

// read returns false if it is not known which part of the result is sent.
func (v *viewer) read() bool {
	h := &v.tool.Handler
	keys := []*directive.Arg{v.directive.Get("select"), v.directive.Get("fields"), v.directive.Get("budget")}
	first := slices.IndexFunc(keys, func(arg *directive.Arg) bool { return arg != nil })
	switch {
	case first < 0 || !v.f.valid:
		return true
	case h.Result == model.ResultMarshaled:
		v.p.diags.Errorf(keys[first].Pos, "%s needs a generated encoder, and the result of %s is written by json.Marshal; "+
			"return a type other than any, and add output=structured or output=text", keys[first].Key, h.Func)
		return false
	case h.Result != model.ResultValue:
		v.p.diags.Errorf(keys[first].Pos, "%s applies to a result that mcpgen encodes as JSON, and %s has none; "+
			"return a struct or a slice, or remove %[1]s", keys[first].Key, h.Func)
		return false
	case h.Value.Held().Kind == model.Invalid:
		return true
	case !v.readPaths():
		return false
	}
	v.readBudget()
	if v.view.Choices != nil || v.view.Paged {
		v.p.viewers = append(v.p.viewers, v)
	}
	return true
}

// copyForView returns a copy of t, which is at a path of the result, for the view to change.
func (v *viewer) copyForView(t *model.Type, path string) *model.Type {
	copied := new(*t)
	v.p.facts[copied] = v.p.facts[t]
	copied.Origin, copied.ViewPath = nil, v.f.label()+"."+path
	// These describe whole values, and may not hold for a part of one.
	k := &copied.Keywords
	k.Default, k.Examples, k.Enum, k.Not = nil, nil, nil, nil
	if t.Body != nil {
		copied.Body = new(*t.Body)
		copied.Body.Fields, copied.Body.Variants = nil, slices.Clone(t.Body.Variants)
		for _, field := range v.p.resultFields(t) {
			own := new(*field)
			v.p.fields[own] = v.p.fields[field]
			copied.Body.Fields = append(copied.Body.Fields, own)
		}
	}
	return copied
}

// resultFields returns the fields of t that are not writeOnly.
func (p *parser) resultFields(t *model.Type) []*model.Field {
	return slices.DeleteFunc(slices.Clone(t.Body.Fields), func(field *model.Field) bool { return p.fields[field].absent[output] })
}

func joinPath(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

// addViewArguments gives each tool the arguments that its view adds. It runs
// once Handler.Args is final, because it copies that struct's fields.
func (p *parser) addViewArguments() {
	for _, v := range p.viewers {
		v.wrapArguments()
		if v.view.Choices != nil {
			v.addArgument(v.directive.Get("fields"), v.fieldsArgument(v.directive.Get("fields")))
		}
		if budget := v.directive.Get("budget"); v.view.Paged {
			v.addArgument(budget, model.OffsetField(budget.Pos))
		}
	}
}

// wrapArguments starts View.Args as a struct with the same JSON as the handler's own arguments.
func (v *viewer) wrapArguments() {
	name := &model.GoType{Name: "mcpViewOf" + v.f.label(), Package: v.p.pkg.Path, PackageName: v.p.pkg.Name}
	v.p.declaredStructs = append(v.p.declaredStructs, name)
	args := &model.Type{Kind: model.Struct, Go: name, Pos: v.tool.Pos, Body: &model.Body{}}
	v.view.Args, v.view.ArgsBody = args, &model.GoType{Kind: model.GoStruct}
	own := v.tool.Handler.Args
	if own == nil || own.Kind != model.Struct {
		return
	}
	// Embeds makes generated code assert the shape of the user's struct, as its own codec would.
	name.Embeds = append([]*model.GoType{own.Go}, own.Go.Embeds...)
	v.view.ArgsBody.Fields = []model.GoField{{Name: model.ViewOwn, Type: &model.GoType{Kind: model.GoPointer, Elem: own.Go}}}
	args.Keywords = own.Keywords

	for _, field := range own.Body.AllFields() {
		copied := new(*field)
		copied.InOwnArgs = true
		if field == own.Body.Extra {
			args.Body.Extra = copied
		} else {
			args.Body.Fields = append(args.Body.Fields, copied)
		}
	}
	for _, path := range own.Body.Embedded {
		args.Body.Embedded = append(args.Body.Embedded, append([]model.Step{{Name: model.ViewOwn}}, path...))
	}
	if own.Validate {
		args.Body.Embedded = append(args.Body.Embedded, []model.Step{{Name: model.ViewOwn, Pointer: true}})
	}
}

// addArgument adds a field to View.Args on behalf of a key of the directive.
func (v *viewer) addArgument(key *directive.Arg, field *model.Field) {
	own, body := v.tool.Handler.Args, v.view.Args.Body
	if own != nil && own.Kind != model.Struct && own.Kind != model.Invalid {
		v.p.diags.Errorf(key.Pos, "%s adds the argument %q, which needs a struct to go in, and the arguments of %s are %s; "+
			"take a struct or plain parameters", key.Key, field.Name, v.f.obj.Name(), argumentsNoun(own))
	}
	if taken := fieldNamed(body.Fields, field.Name); taken != nil {
		v.p.diags.Errorf(key.Pos, "%s adds the argument %q, which %s already has, at %s; give that one another name in JSON",
			key.Key, field.Name, v.f.obj.Name(), taken.Pos.Brief())
	}
	body.Fields = append(body.Fields, field)
	v.view.ArgsBody.Fields = append(v.view.ArgsBody.Fields, model.GoField{Name: field.Path[0].Name, Type: field.Type.Go})
}

func argumentsNoun(t *model.Type) string {
	if t.Kind == model.Mapped {
		return t.Kind.Info().Noun // its own Noun is that of what it is mapped to, which may be a struct
	}
	return t.Noun()
}

func fieldNamed(fields []*model.Field, name string) *model.Field {
	if i := slices.IndexFunc(fields, func(field *model.Field) bool { return field.Name == name }); i >= 0 {
		return fields[i]
	}
	return nil
}

// checkPathList reports a list of paths that is malformed, whatever the result's type.
func (v *viewer) checkPathList(arg *directive.Arg) bool {
	err := resultfit.CheckPaths(arg.Strings())
	if err != nil {
		v.p.diags.Errorf(arg.Pos, "in %s, %v", arg.Key, err)
	}
	return err == nil
}
