// Package config reads a TOML config, in the format of pmcp-server-toolkit,
// into the model.
package config

import (
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/shared/mcpapps"
	"github.com/mcpgen/mcpgen/internal/shared/uritemplate"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Load reads the config at path. Even with errors it returns what it could read,
// never nil, so that the caller can compile it and report the remaining errors too.
func Load(path string) (*model.Config, diag.List) {
	text, err := readText(path)
	if err != nil {
		var problems diag.List
		problems.Errorf(diag.Position{File: path}, "%v", err)
		return &model.Config{Router: &model.Router{}}, problems
	}
	return parse(path, text)
}

// loader fills a config in, section by section.
type loader struct {
	*model.Config
	maxLength   int // the default max_length of strings that are sent outside the body; 0 for no limit
	open        bool
	strict      bool
	hasDatabase bool
	resources   map[string]bool
}

func parse(path, text string) (*model.Config, diag.List) {
	d := newDocument(path, []byte(text))
	l := &loader{Config: &model.Config{Router: &model.Router{Pos: d.position(0)}}, resources: map[string]bool{}}
	l.Sources = map[*model.Tool]model.ToolSource{}
	if root := d.parse(); root != nil {
		file := &table{document: d}
		file.enter("", root, l.file)
	}
	return l.Config, d.List
}

func (l *loader) file(t *table) {
	t.section("server", l.server)
	t.section("database", l.database)
	t.section("backend", l.backend)
	t.each("resources", l.resource)
	t.each("prompts", l.prompt)
	t.each("tools", l.tool)
	unserved(t)
}

func (l *loader) server(t *table) {
	l.Name, l.Version, l.Description = t.required("name"), t.required("version"), t.word("description")
	ignore(t.text, "id", "type")
	t.flag("is_reference", false)
	t.section("validation", func(t *table) {
		if !t.flag("enforce_input_schema", true) {
			t.Warnf(t.posOf("enforce_input_schema"), "enforce_input_schema = false has no effect: arguments are always checked")
		}
		l.maxLength = t.countOr("default_max_length", 256)
		l.open, l.strict = t.flag("additional_properties", false), t.flag("strict", false)
	})
}

func (l *loader) resource(t *table) {
	uri := t.required("uri")
	resource := &model.Resource{URI: uri, MIME: t.word("mime_type"), Handler: model.Handler{Result: model.ResultText}}
	resource.Info = model.Info{Name: t.word("name"), Description: t.word("description"), Pos: t.posOf("uri")}
	resource.Meta = readMeta(t)
	content := t.text("content")
	if uri == "" {
		return
	}
	// The runtime would serve it as a template, which the contract would list as a fixed resource.
	if strings.Contains(uri, "{") {
		t.Errorf(resource.Pos, "a declared resource has one URI, so it cannot have variables; "+
			"remove the braces, or write them as %%7B and %%7D")
	} else if _, err := uritemplate.Parse(uri); err != nil {
		t.Warnf(resource.Pos, "hosts may refuse this URI: %v", err)
	} else if !model.HasScheme(uri) {
		t.Warnf(resource.Pos, "hosts may refuse this URI: it has no scheme; start it with one, such as docs://")
	}
	if resource.Name == "" {
		resource.Name = uri
	}
	switch {
	case resource.MIME == "" && strings.HasPrefix(uri, mcpapps.Scheme):
		resource.MIME = mcpapps.PageType
	case resource.MIME == "":
		resource.MIME = "text/markdown"
	}
	l.resources[uri] = true
	l.Router.Resources = append(l.Router.Resources, resource)
	l.Spec.Resources = append(l.Spec.Resources, spec.Resource{URI: uri, Content: content})
}

// readMeta returns nil if the key is absent or invalid.
func readMeta(t *table) *jsontree.Value {
	text := t.word("meta")
	if text == "" {
		return nil
	}
	meta, err := jsontree.Parse([]byte(text))
	switch {
	case err != nil:
		t.Errorf(t.posOf("meta"), "meta is not valid JSON: %v", err)
	case meta.Kind() != jsontree.Object:
		t.Errorf(t.posOf("meta"), `meta must be a JSON object, such as '{"ui":{"prefersBorder":true}}'`)
	default:
		return meta
	}
	return nil
}

func (l *loader) prompt(t *table) {
	prompt := &model.Prompt{Info: model.Info{Name: t.required("name"), Description: t.word("description"), Pos: t.posOf("name")}}
	plain := spec.Prompt{Name: prompt.Name}
	for _, n := range t.texts("include_resources") {
		uri := strings.TrimSpace(n.text)
		if l.resources[uri] {
			plain.Resources = append(plain.Resources, uri)
		} else {
			t.Warnf(t.position(n.valueAt), "no [[resources]] entry has the uri %q, so the prompt leaves it out", uri)
		}
	}
	args := newArguments(t.pos())
	t.each("arguments", func(t *table) {
		param := spec.Param{Name: t.required("name"), Required: t.flag("required", false), Type: spec.Type{Kind: spec.String}}
		args.add(t, param, &model.Type{Kind: model.String, Keywords: model.Keywords{Description: t.word("description")}})
	})
	plain.Params, prompt.Handler = args.params, model.Handler{Args: args.object, Result: model.ResultText}
	if prompt.Name != "" {
		l.Router.Prompts = append(l.Router.Prompts, prompt)
		l.Spec.Prompts = append(l.Spec.Prompts, plain)
	}
}
