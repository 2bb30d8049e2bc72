package importer

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/shared/uritemplate"
)

var (
	notInToolNames = regexp.MustCompile(`[^A-Za-z0-9_.-]`)
	hints          = []struct{ key, word string }{
		{"readOnlyHint", "readonly"}, {"destructiveHint", "destructive"},
		{"idempotentHint", "idempotent"}, {"openWorldHint", "openworld"},
	}
)

const maxToolName = 128

func (e *entry) tool() {
	f := e.newFunction(directive.Tool)
	name := e.json.Get("name").Text()
	legal := cmp.Or(notInToolNames.ReplaceAllString(name, "_"), "_")
	if legal != name || len(name) > maxToolName {
		const roomForNumber = 8
		legal = e.toolNames.claim(legal[:min(len(legal), maxToolName-roomForNumber)])
		e.notef("", "renamed to %s, since MCP does not allow that name", legal)
	}
	f.named(legal)
	f.text("router", routerOf(e.json))

	annotations := e.json.Get("annotations")
	title := cmp.Or(e.json.Get("title").Text(), annotations.Get("title").Text())
	f.text("title", title)
	used := []string{}
	if annotated := annotations.Get("title").Text(); annotated == title || annotated == "" {
		used = append(used, "title")
	}
	for _, hint := range hints {
		if value := annotations.Get(hint.key); value.Kind() == jsontree.Bool {
			if hint.word == "destructive" && value.IsTrue() && annotations.Get("readOnlyHint").IsTrue() {
				continue // mcpgen refuses the contradiction
			}
			f.args = append(f.args, strings.TrimSuffix(hint.word+"="+value.String(), "=true"))
			used = append(used, hint.key)
		}
	}
	e.dropped("annotations", annotations, used...)
	if aliases := e.json.Get("aliases").Items(); len(aliases) > 0 {
		f.args = append(f.args, "alias="+literals(aliases))
	}
	if scopes := e.json.Get("scopes").Items(); len(scopes) > 0 {
		f.args = append(f.args, "scope="+literals(scopes))
	}

	description := e.json.Get("description").Text()
	if strings.TrimSpace(description) == "" {
		description = cmp.Or(strings.TrimSpace(title), legal)
		e.notef("", "has no description, which mcpgen requires, so it was given %q", description)
	}
	e.describe(f, description)
	used = []string{"name", "title", "description", "annotations", "aliases", "scopes", "inputSchema", "outputSchema"}
	// A task=poll tool's schemas are those of its tasks, so that key is not carried over.
	if key := map[string]string{"optional": "task", "required": "task=required"}[e.json.Get("task").Text()]; key != "" {
		f.args, used = append(f.args, key), append(used, "task")
	}
	used = append(used, e.metaAndIcons(f)...)
	if routerOf(e.json) != "" {
		used = append(used, "router")
	}
	if contract.TaskSupport(e.json) == contract.DefaultTaskSupport {
		used = append(used, "execution")
		e.dropped("execution", e.json.Get("execution"), "taskSupport")
	}
	e.dropped("", e.json, used...)

	f.input = e.root("input", e.function+"Args", e.json.Get("inputSchema"))
	e.adviseIntegers()
	if schema := e.json.Get("outputSchema"); schema.Kind() > jsontree.Null {
		f.output = e.root("output", e.function+"Result", schema)
	}
}

// routerOf returns the router= that a contract file records for a tool, or "".
// Another server may use that key for something else.
func routerOf(tool *jsontree.Value) string {
	if name := tool.Get("router").Text(); token.IsIdentifier(name) && token.IsExported(name) {
		return name
	}
	return ""
}

// metaAndIcons adds meta= and icons=, and returns the keys of the entry that it used.
func (e *entry) metaAndIcons(f *function) (used []string) {
	for _, extra := range []struct {
		key  string
		kind jsontree.Kind
	}{{"_meta", jsontree.Object}, {"icons", jsontree.Array}} {
		if value := e.json.Get(extra.key); value.Kind() == extra.kind && !slices.ContainsFunc(value.Items(), isBadIcon) {
			f.args = append(f.args, strings.TrimPrefix(extra.key, "_")+"="+inlineJSON(value))
			used = append(used, extra.key)
		}
	}
	return used
}

func isBadIcon(icon *jsontree.Value) bool { return model.IconProblem(icon) != "" }

func (e *entry) newFunction(directiveName string) *function {
	e.file.function = &function{name: e.function, directive: directiveName}
	return e.file.function
}

// named adds name=, unless the function's Go name already gives that name.
func (f *function) named(name string) {
	if directive.SnakeCase(f.name) != name {
		f.text("name", name)
	}
}

func (f *function) text(key, value string) {
	if value != "" {
		f.args = append(f.args, key+"="+quoteIfNeeded(value))
	}
}

// describe writes a description as a comment, or as a file if a comment would change it.
func (e *entry) describe(f *function, description string) {
	var exact bool
	if f.comment, exact = commentFor(description, f.name, onFunction); !exact {
		name := e.stem + ".md"
		f.comment = []string{"// " + f.name + " is described in " + name + "."}
		f.text("doc", name)
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD", "\uFEFF", "\uFFFD").Replace(description)
		if text != description {
			e.notef("", "has a carriage return, a NUL or a byte order mark in its description, which was replaced")
		}
		e.Files = append(e.Files, File{Name: name, Content: []byte(strings.TrimSpace(text) + "\n")})
	}
}

func (e *entry) prompt() {
	f := e.newFunction(directive.Prompt)
	f.named(e.json.Get("name").Text())
	f.text("title", e.json.Get("title").Text())
	e.describe(f, e.json.Get("description").Text())
	e.dropped("", e.json, append(e.metaAndIcons(f), "name", "title", "description", "arguments")...)

	properties, required := jsontree.NewObject(), []string{}
	for _, argument := range e.json.Get("arguments").Items() {
		name := argument.Get("name").Text()
		properties.Set(name, schemadoc.Only(argument, "title", "description").Set("type", jsontree.NewString("string")))
		if argument.Get("required").IsTrue() {
			required = append(required, name)
		}
		e.dropped("arguments."+quoteIfNeeded(name), argument, "name", "title", "description", "required")
	}
	f.input = e.root("arguments", e.function+"Args", objectSchema(properties, required))
}

func objectSchema(properties *jsontree.Value, required []string) *jsontree.Value {
	return jsontree.MustParse(`{"type":"object"}`).
		Set("properties", properties).
		Set("required", jsontree.NewStrings(required...))
}

func (e *entry) resource() { e.readable("uri") }

func (e *entry) template() {
	template, err := uritemplate.Parse(e.json.Get("uriTemplate").Text())
	if err != nil {
		e.notef("", "left out: %v", err)
		return
	}
	properties := jsontree.NewObject()
	for _, name := range template.Variables() {
		properties.Set(name, jsontree.MustParse(`{"type":"string"}`))
	}
	// The variables of a query may be left out of a URI.
	path, _, _ := strings.Cut(e.json.Get("uriTemplate").Text(), "{?")
	required := template.Variables()
	if before, err := uritemplate.Parse(path); err == nil {
		required = before.Variables()
	}
	e.readable("uriTemplate").input = e.root("variables", e.function+"Args", objectSchema(properties, required))
}

func (e *entry) readable(key string) *function {
	f := e.newFunction(directive.Resource)
	mime := e.json.Get("mimeType").Text()
	f.text("uri", e.json.Get(key).Text())
	f.named(e.json.Get("name").Text())
	f.text("title", e.json.Get("title").Text())
	f.text("mime", mime)
	if mime == "" {
		e.notef("", "has no mimeType, and will be listed with one")
	}
	isText := func(mark string) bool { return strings.Contains(mime, mark) }
	f.binary = mime != "" && !slices.ContainsFunc([]string{"text/", "json", "xml", "yaml"}, isText)
	var exact bool
	if f.comment, exact = commentFor(e.json.Get("description").Text(), f.name, onFunction); !exact {
		e.notef("", reflowed)
	}
	e.dropped("", e.json, append(e.metaAndIcons(f), key, "name", "title", "description", "mimeType")...)
	return f
}
