package openapi

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/draft"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// methodHints has a row for each method that a tool can use. A POST counts as
// destructive, as MCP's default does, because nothing says that it only adds.
var methodHints = map[string]draft.Hints{
	"get":     {ReadOnly: true, Idempotent: true, OpenWorld: true},
	"head":    {ReadOnly: true, Idempotent: true, OpenWorld: true},
	"options": {ReadOnly: true, Idempotent: true, OpenWorld: true},
	"put":     {Destructive: true, Idempotent: true, OpenWorld: true},
	"delete":  {Destructive: true, Idempotent: true, OpenWorld: true},
	"patch":   {Destructive: true, OpenWorld: true},
	"post":    {Destructive: true, OpenWorld: true},
}

// operation is an operation of the document, and what has been worked out about its tool.
type operation struct {
	*importer
	*jsontree.Value
	// item is the path item that holds it.
	item *jsontree.Value
	// origin names it in messages.
	id, origin         string
	name, method, path string

	params            []*param
	body, contentType string
	warnings          diag.List
}

func (o *operation) tags() []string {
	var tags []string
	for _, tag := range o.Get("tags").Items() {
		tags = append(tags, scalarText(tag))
	}
	return tags
}

// warnf notes something that the tool lacks. The note is dropped if the operation is skipped.
func (o *operation) warnf(at *jsontree.Value, format string, args ...any) {
	o.warnings.Warnf(o.doc.positions[at], "%s", fmt.Sprintf(format, args...))
}

// tool converts the operation. The error is the reason why it cannot be served.
func (o *operation) tool() (*draft.Tool, error) {
	hints, ok := methodHints[o.method]
	if !ok {
		return nil, o.doc.errorf(o.Value, "a tool cannot use the method %s", strings.ToUpper(o.method))
	}
	if o.Kind() != jsontree.Object || o.Has("$ref") {
		return nil, o.doc.errorf(o.Value, "an operation must be an object with its own keys")
	}
	err := cmp.Or(
		o.doc.expect(o.item, jsontree.Array, "parameters", "servers"),
		o.doc.expect(o.Value, jsontree.Array, "parameters", "servers", "security", "tags"),
		o.checkSecurity(),
	)
	if err != nil {
		return nil, err
	}
	baseURL, err := o.ownBaseURL()
	if err != nil {
		return nil, err
	}
	if err := o.readParameters(); err != nil {
		return nil, err
	}
	if err := o.readBody(); err != nil {
		return nil, err
	}
	tool := draft.NewTool(o.name, o.origin, o.doc.positions[o.Value])
	tool.Keys.Text("title", o.title()).Text("description", o.description())
	if tags := o.tags(); len(tags) > 0 {
		tool.Keys.Text("group", groupName(tags[0]))
	}
	tool.Keys.Text("method", strings.ToUpper(o.method)).Text("path", o.path).Text("base_url", baseURL).
		Text("body", o.body).Inline("headers", new(draft.Table).Text("Content-Type", o.contentType))
	tool.SetHints(hints)
	if err := o.spend(len(tool.Keys.String())); err != nil {
		return nil, err
	}
	return tool, o.write(tool)
}

// groupName returns a tag in a form that is easy to give to --groups.
func groupName(tag string) string {
	if strings.ContainsFunc(tag, func(r rune) bool { return r > '~' }) {
		return strings.Join(strings.Fields(strings.ReplaceAll(tag, ",", " ")), "_")
	}
	return draft.SnakeCase(tag)
}

// title returns the summary, if it is short enough to be a tool's title.
func (o *operation) title() string {
	const maxTitle = 60
	summary := prose(o.Get("summary"))
	if len(summary) > maxTitle || strings.Contains(summary, "\n") {
		return ""
	}
	return strings.TrimSuffix(summary, ".")
}

func (o *operation) description() string {
	summary, description := prose(o.Get("summary")), prose(o.Get("description"))
	// Most hosts do not show a title to the model, so the description starts with the summary.
	if !strings.HasPrefix(description, strings.TrimSuffix(summary, ".")) {
		description = joinSentences(summary, description)
	}
	if description == "" {
		description = joinSentences(
			cmp.Or(prose(o.item.Get("summary")), prose(o.item.Get("description"))),
			"Calls "+strings.ToUpper(o.method)+" "+o.path+".")
	}
	if o.Get("deprecated").IsTrue() {
		return "Deprecated. " + description
	}
	return description
}
