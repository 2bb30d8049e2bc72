// Package openapi declares an HTTP tool for each operation of an OpenAPI 3.0 or 3.1 document.
package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/draft"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/text"
)

const (
	// maxWorkBytes limits the text that an import copies. Many operations can share
	// one large schema, so a small document can stand for a very large config.
	maxWorkBytes = 64 << 20
	// maxURLString replaces the config's default of 256 characters, which is too short for many cursors and filters.
	maxURLString = 2048
)

// Filter chooses operations: those that are in Only, and those that have one of Tags.
// The zero value chooses all.
type Filter struct {
	// Only holds operation IDs or tool names.
	Only []string
	// Tags holds tags or group names.
	Tags []string
}

// IsZero reports whether the filter chooses every operation.
func (f Filter) IsZero() bool { return len(f.Only)+len(f.Tags) == 0 }

type importer struct {
	doc    *document
	config *draft.Config
	// baseURL is the backend's URL as the document gives it, which may be relative.
	baseURL   string
	auth      *credentials
	workBytes int
}

// Import adds the chosen operations of the document at path to config. An
// operation that cannot be served is added to config.Skipped.
func Import(path string, filter Filter, config *draft.Config) error {
	doc, err := openDocument(path)
	if err != nil {
		return err
	}
	err = cmp.Or(doc.expect(doc.root, jsontree.Object, "paths"), doc.expect(doc.root, jsontree.Array, "servers", "security"))
	if err != nil {
		return err
	}
	i := &importer{doc: doc, config: config}
	operations := i.operations()
	if len(operations) == 0 {
		return doc.errorf(doc.root, `the document has no operations under "paths"`)
	}
	if operations, err = filter.apply(operations); err != nil {
		return err
	}
	if webhooks := doc.root.Get("webhooks"); filter.IsZero() && len(webhooks.Members()) > 0 {
		config.Warnf(doc.positions[webhooks], "the webhooks are not tools, because they are requests that the API sends")
	}
	i.addServer()
	i.addBackend(operations)
	i.auth = i.chooseCredentials(operations)
	i.addAuth(operations)
	for _, o := range operations {
		if err := i.addTool(o); err != nil {
			return err
		}
	}
	return nil
}

func (i *importer) addTool(o *operation) error {
	tool, err := o.tool()
	if reason, ok := errors.AsType[diag.Diagnostic](err); ok {
		i.config.Skip(reason.Position, o.origin, reason.Message)
		return nil
	} else if err != nil {
		return err
	}
	i.config.Tools = append(i.config.Tools, tool)
	for _, warning := range o.warnings {
		i.config.Warnf(warning.Position, "%s", warning.Message)
	}
	return nil
}

// spend counts copied text against maxWorkBytes.
func (i *importer) spend(bytes int) error {
	i.workBytes += bytes
	if i.workBytes > maxWorkBytes {
		return draft.ErrTooLarge
	}
	return nil
}

func (i *importer) addServer() {
	info := i.doc.root.Get("info")
	// The description becomes the server's instructions, and the rest of it is often a whole manual.
	firstParagraph, _, _ := strings.Cut(prose(info.Get("description")), "\n\n")
	i.config.AddSection("server").Text("name", i.config.Name()).
		Text("version", cmp.Or(prose(info.Get("version")), "1.0.0")).
		Text("description", joinSentences(prose(info.Get("title")), firstParagraph))
	i.config.AddSection("server.validation").
		Comment("The longest string in a path, a query or a header, where the document gives no limit.").
		Value("default_max_length", jsontree.NewInt(maxURLString))
}

// pathItemKeys are the keys of a path item that are not methods.
var pathItemKeys = []string{"$ref", "summary", "description", "servers", "parameters"}

// operations returns all the operations in order. They are named before any are
// filtered out, so that a tool's name does not depend on the filter.
func (i *importer) operations() (operations []*operation) {
	names := draft.Names{}
	for _, path := range i.doc.root.Get("paths").Members() {
		if strings.HasPrefix(path.Key, "x-") {
			continue
		}
		item, err := i.doc.object(path.Value, "a path item")
		if reason, ok := errors.AsType[diag.Diagnostic](err); ok {
			i.config.Skip(reason.Position, "the path "+path.Key, reason.Message)
			continue
		}
		item = schemadoc.Without(item)
		for _, m := range path.Value.Members() { // a path item may have keys beside its reference
			item.Set(m.Key, m.Value)
		}
		for _, m := range item.Members() {
			method := strings.ToLower(m.Key)
			if slices.Contains(pathItemKeys, m.Key) || strings.HasPrefix(m.Key, "x-") {
				continue
			}
			o := &operation{importer: i, Value: m.Value, item: item, method: method, path: path.Key}
			o.id, o.origin = scalarText(o.Get("operationId")), strings.ToUpper(method)+" "+path.Key
			o.name = names.Take(cmp.Or(draft.SnakeCase(o.id), draft.SnakeCase(method+" "+path.Key), "operation"))
			if o.id != "" {
				o.origin = o.id + " (" + o.origin + ")"
			}
			operations = append(operations, o)
		}
	}
	return operations
}

// apply returns the chosen operations. It is an error if an entry of the filter matches none.
func (f Filter) apply(operations []*operation) ([]*operation, error) {
	if f.IsZero() {
		return operations, nil
	}
	chosen := map[*operation]bool{}
	choose := func(what, wanted string, namesOf func(*operation) []string) error {
		var known []string
		found := false
		for _, o := range operations {
			names := namesOf(o)
			known = append(known, names...)
			if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }) {
				chosen[o], found = true, true
			}
		}
		if found {
			return nil
		}
		advice := diag.SuggestOr(wanted, known, "import without a filter to see every tool's name and group")
		return fmt.Errorf("no operation has the %s %q; %s", what, wanted, text.Printable(advice))
	}
	var errs []error
	for _, id := range f.Only {
		errs = append(errs, choose("ID", id, func(o *operation) []string { return []string{o.id, o.name} }))
	}
	for _, tag := range f.Tags {
		errs = append(errs, choose("tag", tag, (*operation).tagsAndGroups))
	}
	return slices.DeleteFunc(operations, func(o *operation) bool { return !chosen[o] }), errors.Join(errs...)
}

func (o *operation) tagsAndGroups() []string {
	names := o.tags()
	for _, tag := range o.tags() {
		names = append(names, groupName(tag))
	}
	return names
}
