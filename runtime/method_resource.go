package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/internal/httpheader"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// maxURIBytes limits the URIs that are matched against templates.
const maxURIBytes = 16 << 10

func readResource(r *Request, w *reply) error {
	uri, err := checkURI(r.uri)
	if err != nil {
		return err
	}
	var variables map[string]string
	r.entry, variables = r.findResource(uri)
	if r.entry == nil {
		return resourceNotFound(uri, r.revision)
	}
	call := newCall(r, templateArguments(r.entry, variables))
	defer call.recycle()
	err = runHandler(call)
	if errors.Is(err, ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return resourceNotFound(uri, r.revision)
	}
	if err != nil {
		return inputRequiredOr(r, w, err)
	}
	contents, err := resourceContents(uri, r.entry.Resource.MIMEType, &call.outcome)
	if err != nil {
		return err
	}
	var meta string
	if r.revision.Has(protocol.ItemMeta) {
		meta = r.entry.Resource.Meta
	}
	contents.writeContents(w.Key("contents").Array(), meta)
	w.End()
	w.cacheHints(r, r.entry.Resource.Static)
	return nil
}

func checkURI(uri rawjson.Value) (string, error) {
	if !uri.IsString() || len(uri) > maxURIBytes {
		return "", invalidParams("a uri must be a string of at most %d bytes", maxURIBytes)
	}
	return uri.Str(), nil
}

// uriForms returns uri and, if it is not all ASCII, its percent-encoded form.
// Clients that parse URIs as URLs send the second form back.
func uriForms(uri string) []string {
	var escaped []byte
	for _, c := range []byte(uri) {
		if c < utf8.RuneSelf {
			escaped = append(escaped, c)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		}
	}
	return slices.Compact([]string{uri, string(escaped)})
}

// templateArguments returns the variables of a template as a JSON object, or nil for a fixed URI.
func templateArguments(e *entry, variables map[string]string) []byte {
	if e.template == nil {
		return nil
	}
	var w rawjson.Writer
	w.Object()
	for _, name := range e.template.Variables() {
		if value, ok := variables[name]; ok {
			w.EscapedKey(name).String(value)
		}
	}
	return w.Close()
}

func resourceNotFound(uri string, rev protocol.Revision) error {
	err := invalidParams("resource not found: %s", quote(uri))
	if rev.Has(protocol.NotFoundCode) {
		err.Code = codeResourceNotFound
	}
	var data rawjson.Writer
	data.Object().Key("uri").String(uri)
	err.Data = string(data.Close())
	return err
}

func resourceContents(uri, mimeType string, out *outcome) (EmbeddedResource, error) {
	contents := EmbeddedResource{URI: uri, MIMEType: mimeType}
	switch out.shape {
	case shapeNone, shapeText:
		contents.Text = out.text
	case shapeJSONText, shapeStructured:
		contents.Text, contents.MIMEType = string(out.encoder.Bytes()), cmp.Or(mimeType, "application/json")
	case shapeBlob:
		switch {
		case isTextual(mimeType) && utf8.Valid(out.blob):
			contents.Text = string(out.blob)
		case out.blob == nil:
			contents.Blob = []byte{}
		default:
			contents.Blob = out.blob
		}
	case shapeResult, shapeMessages:
		return contents, errors.New("a resource must answer with text, a blob or JSON")
	}
	return contents, nil
}

func isTextual(mimeType string) bool {
	kind, subtype, _ := strings.Cut(httpheader.MediaType(mimeType), "/")
	switch strings.TrimPrefix(subtype[strings.LastIndexByte(subtype, '+')+1:], "x-") {
	case "json", "ndjson", "xml", "yaml", "toml", "javascript", "sql", "graphql", "sh":
		return true
	}
	return kind == "text"
}
