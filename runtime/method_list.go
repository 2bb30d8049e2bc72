package runtime

import (
	"cmp"
	"slices"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// listKind is one of the lists that clients ask for. Its value is the list's key in the result.
type listKind string

const (
	toolList     listKind = "tools"
	promptList   listKind = "prompts"
	resourceList listKind = "resources"
	templateList listKind = "resourceTemplates"
)

func listTools(r *Request, w *reply) error     { return serveList(r, w, toolList) }
func listPrompts(r *Request, w *reply) error   { return serveList(r, w, promptList) }
func listResources(r *Request, w *reply) error { return serveList(r, w, resourceList) }
func listTemplates(r *Request, w *reply) error { return serveList(r, w, templateList) }

func serveList(r *Request, w *reply, kind listKind) error {
	if r.cursor.IsSet() && string(r.cursor) != `""` {
		return invalidParams("unknown cursor: this server sends each list whole")
	}
	c := r.server.catalog.Load()
	list := c.lists.get(c, listKey{kind, r.revision, r.profile})
	w.Key(string(kind))
	if r.server.opts.Filter == nil {
		const roomToClose = 512
		w.Grow(len(list.json) + roomToClose)
		w.Raw(list.json)
	} else {
		w.Array()
		start := 0
		for i, end := range list.ends {
			if r.sees(list.entries[i]) {
				w.Raw(list.json[start+1 : end]) // The 1 skips the bracket or the comma.
			}
			start = end
		}
		w.End()
	}
	w.cacheHints(r, true)
	return nil
}

// encodedList is one list as a JSON array.
type encodedList struct {
	json    []byte
	entries []*entry
	// ends holds the offset in json at which each entry ends.
	ends []int
}

type listKey struct {
	kind     listKind
	revision protocol.Revision
	profile  Profile
}

// listCache holds a catalog's lists. Each is encoded when it is first requested.
type listCache struct {
	mu    sync.RWMutex
	lists map[listKey]*encodedList
}

func (cache *listCache) get(c *catalog, key listKey) *encodedList {
	cache.mu.RLock()
	list := cache.lists[key]
	cache.mu.RUnlock()
	if list != nil {
		return list
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.lists == nil {
		cache.lists = map[listKey]*encodedList{}
	}
	if cache.lists[key] == nil {
		cache.lists[key] = encodeList(c, key)
	}
	return cache.lists[key]
}

func encodeList(c *catalog, key listKey) *encodedList {
	list := &encodedList{entries: listedEntries(c, key.kind)}
	var w rawjson.Writer
	w.Grow(estimateListSize(list.entries))
	w.Array()
	for _, e := range list.entries {
		writeEntry(&w, e, key.profile, key.revision)
		list.ends = append(list.ends, len(w.Bytes()))
	}
	list.json = w.Close()
	return list
}

func writeEntry(w *rawjson.Writer, e *entry, profile Profile, rev protocol.Revision) {
	switch {
	case e.Tool != nil:
		writeTool(w, e.Tool, profile, rev)
	case e.Prompt != nil:
		writePrompt(w, e.Prompt, rev)
	default:
		writeResource(w, e, rev)
	}
}

func listedEntries(c *catalog, kind listKind) []*entry {
	switch kind {
	case toolList:
		return c.entries[KindTool]
	case promptList:
		return c.entries[KindPrompt]
	default:
		return slices.DeleteFunc(slices.Clone(c.entries[KindResource]), func(e *entry) bool {
			return (e.template != nil) != (kind == templateList)
		})
	}
}

// estimateListSize avoids growing the buffer in steps, which would be a large part of a cold start.
func estimateListSize(entries []*entry) int {
	const restOfEntry = 192
	size := len(entries) * restOfEntry
	for _, e := range entries {
		if tool := e.Tool; tool != nil {
			size += len(tool.Description) + len(tool.InputSchema) + len(tool.OutputSchema)
		}
	}
	return size
}

// openNamed opens an object and writes its name, title and description.
func openNamed(w *rawjson.Writer, name, title, description string, rev protocol.Revision) {
	w.Object().Key("name").String(name)
	if rev.Has(protocol.Titles) {
		w.OptionalString("title", title)
	}
	w.OptionalString("description", description)
}

// schemas returns the tool's schemas under a profile.
func (t *Tool) schemas(profile Profile) (input, output string) {
	input, output = cmp.Or(t.InputSchema, `{"type":"object","properties":{}}`), t.OutputSchema
	for _, p := range t.Projections {
		if p.Profile == profile {
			input, output = cmp.Or(p.InputSchema, input), cmp.Or(p.OutputSchema, output)
		}
	}
	return input, output
}

func writeTool(w *rawjson.Writer, tool *Tool, profile Profile, rev protocol.Revision) {
	input, output := tool.schemas(profile)
	openNamed(w, tool.Name, tool.Title, tool.Description, rev)
	w.OptionalJSON("inputSchema", []byte(input))
	if rev.Has(protocol.StructuredOutput) {
		w.OptionalJSON("outputSchema", []byte(output))
	}
	if rev.Has(protocol.ToolAnnotations) && (tool.Title != "" || tool.Annotations != Annotations{}) {
		w.Key("annotations").Object().OptionalString("title", tool.Title)
		writeHint(w, "readOnlyHint", tool.Annotations.ReadOnly)
		writeHint(w, "destructiveHint", tool.Annotations.Destructive)
		writeHint(w, "idempotentHint", tool.Annotations.Idempotent)
		writeHint(w, "openWorldHint", tool.Annotations.OpenWorld)
		w.End()
	}
	closeItem(w, tool.Icons, tool.Meta, rev)
}

// closeItem writes the last members of an entry in a list, and closes it.
func closeItem(w *rawjson.Writer, icons, meta string, rev protocol.Revision) {
	if rev.Has(protocol.Icons) {
		w.OptionalJSON("icons", []byte(icons))
	}
	if rev.Has(protocol.ItemMeta) {
		w.OptionalJSON("_meta", []byte(meta))
	}
	w.End()
}

func writeHint(w *rawjson.Writer, name string, hint Hint) {
	if hint != HintUnset {
		w.Key(name).Bool(hint == HintTrue)
	}
}

func writePrompt(w *rawjson.Writer, prompt *Prompt, rev protocol.Revision) {
	openNamed(w, prompt.Name, prompt.Title, prompt.Description, rev)
	if len(prompt.Arguments) > 0 {
		w.Key("arguments").Array()
		for _, a := range prompt.Arguments {
			openNamed(w, a.Name, a.Title, a.Description, rev)
			if a.Required {
				w.Key("required").Bool(true)
			}
			w.End()
		}
		w.End()
	}
	closeItem(w, prompt.Icons, prompt.Meta, rev)
}

func writeResource(w *rawjson.Writer, e *entry, rev protocol.Revision) {
	resource, key := e.Resource, "uri"
	if e.template != nil {
		key = "uriTemplate"
	}
	openNamed(w, cmp.Or(resource.Name, resource.URI), resource.Title, resource.Description, rev)
	w.Key(key).String(resource.URI)
	w.OptionalString("mimeType", resource.MIMEType)
	closeItem(w, resource.Icons, resource.Meta, rev)
}
