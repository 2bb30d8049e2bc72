package runtime

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
)

// listing is one list, assembled at its first request and then served as it is.
type listing struct {
	entries []*entry
	// json is the entries' JSON, each followed by a comma, and ends holds the end of each comma.
	json []byte
	ends []int
}

type listKey struct {
	method   method
	revision revision
	profile  Profile
}

func (r *Request) list(dst []byte) ([]byte, error) {
	if r.cursor.isSet() && string(r.cursor) != `""` {
		return nil, invalidParams("unknown cursor: this server sends each list whole")
	}
	l := r.server.catalog.Load().listing(listKey{r.method, r.revision, r.profile})
	name := r.method.kind().String() + "s"
	if r.method == methodListTemplates {
		name = "resourceTemplates"
	}
	dst = append(appendKey(r.openResult(dst), name), '[')
	if r.server.opts.Filter == nil {
		const roomToClose = 512
		dst = append(slices.Grow(dst, len(l.json)+roomToClose), l.json...)
	} else {
		start := 0
		for i, end := range l.ends {
			if r.sees(l.entries[i]) {
				dst = append(dst, l.json[start:end]...)
			}
			start = end
		}
	}
	dst = append(bytes.TrimSuffix(dst, []byte(",")), ']')
	return r.closeResult(r.appendCacheHints(dst, true), nil), nil
}

func (c *catalog) listing(key listKey) *listing {
	c.listsMu.RLock()
	l := c.lists[key]
	c.listsMu.RUnlock()
	if l != nil {
		return l
	}
	c.listsMu.Lock()
	defer c.listsMu.Unlock()
	if c.lists == nil {
		c.lists = map[listKey]*listing{}
	}
	if c.lists[key] == nil {
		c.lists[key] = c.assemble(key)
	}
	return c.lists[key]
}

func (c *catalog) assemble(key listKey) *listing {
	entries := c.entries[key.method.kind()]
	l := &listing{json: make([]byte, 0, listedSize(entries))}
	for _, e := range entries {
		switch {
		case e.Tool != nil:
			l.json = appendTool(l.json, e.Tool, key.profile, key.revision)
		case e.Prompt != nil:
			l.json = appendPrompt(l.json, e.Prompt, key.revision)
		case (e.template != nil) == (key.method == methodListTemplates):
			l.json = appendResource(l.json, e, key.revision)
		default:
			continue
		}
		l.json = append(l.json, ',')
		l.entries, l.ends = append(l.entries, e), append(l.ends, len(l.json))
	}
	return l
}

// listedSize estimates the bytes of a list, since growing one by steps is a good part of a cold start.
func listedSize(entries []*entry) int {
	const restOfEntry = 192
	size := len(entries) * restOfEntry
	for _, e := range entries {
		if tool := e.Tool; tool != nil {
			size += len(tool.Description) + len(tool.InputSchema) + len(tool.OutputSchema)
		}
	}
	return size
}

func appendTitle(dst []byte, title string, rev revision) []byte {
	if rev < revision20250618 {
		return dst
	}
	return appendOptional(dst, "title", title)
}

// openNamed begins the object of something with a name, a title and a description.
func openNamed(dst []byte, name, title, description string, rev revision) []byte {
	dst = appendText(append(dst, '{'), "name", name)
	return appendOptional(appendTitle(dst, title, rev), "description", description)
}

func appendTool(dst []byte, tool *Tool, profile Profile, rev revision) []byte {
	input, output := cmp.Or(tool.InputSchema, `{"type":"object","properties":{}}`), tool.OutputSchema
	for _, p := range tool.Projections {
		if p.Profile == profile {
			input, output = cmp.Or(p.InputSchema, input), cmp.Or(p.OutputSchema, output)
		}
	}
	dst = openNamed(dst, tool.Name, tool.Title, tool.Description, rev)
	dst = appendJSON(dst, "inputSchema", input)
	if rev >= revision20250618 {
		dst = appendJSON(dst, "outputSchema", output)
	}
	if rev >= revision20250326 && (tool.Title != "" || tool.Annotations != Annotations{}) {
		dst = appendOptional(openObject(dst, "annotations"), "title", tool.Title)
		dst = appendHint(dst, "readOnlyHint", tool.Annotations.ReadOnly)
		dst = appendHint(dst, "destructiveHint", tool.Annotations.Destructive)
		dst = appendHint(dst, "idempotentHint", tool.Annotations.Idempotent)
		dst = append(appendHint(dst, "openWorldHint", tool.Annotations.OpenWorld), '}')
	}
	if rev >= revision20251125 {
		dst = appendJSON(dst, "icons", tool.Icons)
	}
	if rev >= revision20250618 {
		dst = appendJSON(dst, "_meta", tool.Meta)
	}
	return append(dst, '}')
}

func appendHint(dst []byte, name string, hint Hint) []byte {
	if hint == HintUnset {
		return dst
	}
	return strconv.AppendBool(appendKey(dst, name), hint == HintTrue)
}

func appendPrompt(dst []byte, prompt *Prompt, rev revision) []byte {
	dst = openNamed(dst, prompt.Name, prompt.Title, prompt.Description, rev)
	if len(prompt.Arguments) > 0 {
		dst = append(appendKey(dst, "arguments"), '[')
		for _, a := range prompt.Arguments {
			dst = openNamed(comma(dst), a.Name, a.Title, a.Description, rev)
			if a.Required {
				dst = append(dst, `,"required":true`...)
			}
			dst = append(dst, '}')
		}
		dst = append(dst, ']')
	}
	return append(dst, '}')
}

func appendResource(dst []byte, e *entry, rev revision) []byte {
	resource, key := e.Resource, "uri"
	if e.template != nil {
		key = "uriTemplate"
	}
	dst = openNamed(dst, cmp.Or(resource.Name, resource.URI), resource.Title, resource.Description, rev)
	return append(appendOptional(appendText(dst, key, resource.URI), "mimeType", resource.MIMEType), '}')
}
