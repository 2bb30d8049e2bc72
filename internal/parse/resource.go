package parse

import (
	"cmp"
	"go/types"
	"mime"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/shared/mcpapps"
	"github.com/mcpgen/mcpgen/internal/shared/uritemplate"
)

func (p *parser) readResource(f *function, d *directive.Directive) *model.Resource {
	kind, mimeType := model.ResultValue, mimeJSON
	switch {
	case f.result == nil:
		kind = model.ResultNone
		if f.valid {
			p.diags.Errorf(p.position(f.obj), "%s is a resource, so it must return its content; "+
				"return a string, a []byte, or a value to send as JSON", f.obj.Name())
		}
	case isString(f.result):
		kind, mimeType = model.ResultText, mimeText
	case types.Identical(f.result, types.NewSlice(types.Typ[types.Byte])):
		kind, mimeType = model.ResultBytes, mimeBinary
	}
	resource := &model.Resource{Info: p.readInfo(f, d), Handler: p.returning(f, kind)}
	resource.Meta, resource.Icons = d.Get("meta").JSON(), p.readIcons(d)
	template := p.readURI(resource, d)
	if kind != model.ResultValue && strings.HasPrefix(resource.URI, mcpapps.Scheme) {
		mimeType = mcpapps.PageType
	}
	resource.MIME = p.readMIME(d, mimeType)
	if kind == model.ResultValue {
		p.warnOfQuotedContent(f, resource)
	}

	bind := func(fields []*model.Field) {
		if template != nil {
			p.bindTemplate(f, template, d.Get("uri").Pos, fields)
		}
	}
	if f.handler.Args == nil && f.valid {
		bind(nil)
	}
	p.checkScalarArgs(f, "resource", bind)
	return resource
}

// warnOfQuotedContent warns if a resource returns a type such as template.HTML,
// which is sent as a JSON string although it is probably meant as the content.
func (p *parser) warnOfQuotedContent(f *function, resource *model.Resource) {
	plain := map[model.Kind]string{model.String: "string", model.Bytes: "[]byte"}[resource.Handler.Value.Held().Kind]
	isJSON := strings.Contains(strings.ToLower(resource.MIME), "json")
	if plain != "" && (!isJSON || strings.HasPrefix(resource.URI, mcpapps.Scheme)) {
		p.diags.Warnf(f.resultSite.pos, "%s returns %s, which is sent as JSON, in quotes; "+
			"return a plain %s to send the content as it is",
			f.obj.Name(), p.typeName(f.result), plain)
	}
}

func (p *parser) readFileResource(d *directive.Directive) {
	resource := &model.Resource{Meta: d.Get("meta").JSON(), Icons: p.readIcons(d)}
	p.readURI(resource, d)
	if resource.Template {
		p.diags.Errorf(d.Get("uri").Pos, "a file has one URI, so it cannot have variables; "+
			"remove them, or serve the template from a function")
	}
	if arg := p.require(d, "file", "guide.md"); arg != nil {
		resource.File = p.embeddable(arg)
	}
	resource.Info = p.infoOf(d, path.Base(resource.File))
	resource.Description = d.Get("description").Text()
	mimeType := mimeOfFile(filepath.Join(p.pkg.Dir, filepath.FromSlash(resource.File)))
	if mimeType == mimeHTML && strings.HasPrefix(resource.URI, mcpapps.Scheme) {
		mimeType = mcpapps.PageType
	}
	resource.MIME = p.readMIME(d, mimeType)
	router := p.router(model.RouterID{}, d.Pos)
	router.Resources = append(router.Resources, resource)
}

func (p *parser) readURI(resource *model.Resource, d *directive.Directive) *uritemplate.Template {
	arg := p.require(d, "uri", "scheme://path")
	if arg == nil {
		return nil
	}
	resource.URI = arg.Text()
	template, err := uritemplate.Parse(resource.URI)
	if err != nil {
		p.diags.Errorf(arg.Pos, "uri %s: %v", resource.URI, err)
		return nil
	}
	if !model.HasScheme(resource.URI) {
		p.diags.Errorf(arg.Pos, "uri %s has no scheme; start it with one, such as docs://", resource.URI)
	}
	resource.Template = len(template.Variables()) > 0
	return template
}

func (p *parser) readMIME(d *directive.Directive, usual string) string {
	arg := d.Get("mime")
	if arg != nil {
		if media, _, err := mime.ParseMediaType(arg.Text()); err != nil || !strings.Contains(media, "/") {
			p.diags.Errorf(arg.Pos, "mime takes a MIME type, such as text/markdown, not %s", arg.Raw)
		}
	}
	return cmp.Or(arg.Text(), usual)
}

// bindTemplate checks that each variable has a field, and that each required field has a variable.
func (p *parser) bindTemplate(f *function, template *uritemplate.Template, pos diag.Position, fields []*model.Field) {
	variables := template.Variables()
	var unbound []string
	for _, field := range fields {
		if !slices.Contains(variables, field.Name) {
			unbound = append(unbound, field.Name)
		}
	}
	for _, variable := range variables {
		i := slices.IndexFunc(fields, func(field *model.Field) bool { return field.Name == variable })
		switch closest := diag.Closest(variable, unbound); {
		case i < 0 && hasField(f.handler.Args, variable):
			p.diags.Errorf(pos, "the field for the variable %s is readOnly, so %s would not get its value; "+
				"take the variable as a parameter, or in a struct of its own", variable, f.obj.Name())
		case i < 0 && closest != "":
			p.diags.Errorf(pos, "the variable %s is not an argument of %s; %s",
				variable, f.obj.Name(), diag.DidYouMean(closest))
			unbound = slices.DeleteFunc(unbound, func(name string) bool { return name == closest })
		case i < 0:
			p.diags.Errorf(pos, "the variable %s is not an argument of %s; "+
				"give it a parameter of that name, or an argument struct with a field tagged `json:%q`",
				variable, f.obj.Name(), variable)
		}
	}
	for _, field := range fields {
		if p.isRequiredArgument(field) && slices.Contains(unbound, field.Name) {
			p.diags.Errorf(pos, "%s is required, but the URI has no variable for it; add {%s}, or make the field optional",
				p.enter(f.argsSite, field).path, field.Name)
		}
	}
}

// hasField reports whether a handler's arguments, which may be nil, have a field with this JSON name.
func hasField(args *model.Type, name string) bool {
	return args != nil && slices.ContainsFunc(args.Body.Fields, func(field *model.Field) bool { return field.Name == name })
}
