package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxURIBytes limits the URIs that are matched against templates.
const maxURIBytes = 16 << 10

func (r *Request) readResource(dst []byte, call *Call) ([]byte, error) {
	uri, err := checkURI(r.uri)
	if err != nil {
		return nil, err
	}
	e, values := r.findResource(uri)
	if e == nil {
		return nil, r.resourceNotFound(uri)
	}
	err = r.handle(call, e, templateArguments(e, values))
	if errors.Is(err, ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return nil, r.resourceNotFound(uri)
	}
	if err != nil {
		return r.inputRequiredOr(dst, err)
	}
	contents, err := call.resourceContents(uri)
	if err != nil {
		return nil, err
	}
	dst = append(contents.appendContents(append(r.openResult(dst), `"contents":[`...)), ']')
	return r.closeResult(r.appendCacheHints(dst, e.Resource.Static), nil), nil
}

func checkURI(uri rawJSON) (string, error) {
	if !uri.isString() || len(uri) > maxURIBytes {
		return "", invalidParams("a uri must be a string of at most %d bytes", maxURIBytes)
	}
	return uri.str(), nil
}

// spellings returns uri and, if it is not all ASCII, the form that clients which parse URLs send back.
func spellings(uri string) []string {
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

func templateArguments(e *entry, values map[string]string) []byte {
	if e.template == nil {
		return nil
	}
	object := []byte{'{'}
	for _, name := range e.template.Variables() {
		if value, ok := values[name]; ok {
			object = appendString(append(appendString(comma(object), name), ':'), value)
		}
	}
	return append(object, '}')
}

func (r *Request) resourceNotFound(uri string) error {
	err := invalidParams("resource not found: %s", quote(uri))
	if !r.revision.stateless() {
		err.Code = codeResourceNotFound
	}
	err.Data = string(append(appendText([]byte{'{'}, "uri", uri), '}'))
	return err
}

func (c *Call) resourceContents(uri string) (EmbeddedResource, error) {
	contents := EmbeddedResource{URI: uri, MIMEType: c.entry.Resource.MIMEType}
	switch blob := c.outcome.blob; c.outcome.shape {
	case shapeNone, shapeText:
		contents.Text = c.outcome.text
	case shapeJSONText, shapeStructured:
		contents.Text, contents.MIMEType = string(c.encoder.Bytes()), cmp.Or(contents.MIMEType, "application/json")
	case shapeBlob:
		switch {
		case isTextual(contents.MIMEType) && utf8.Valid(blob):
			contents.Text = string(blob)
		case blob == nil:
			contents.Blob = []byte{}
		default:
			contents.Blob = blob
		}
	default:
		return contents, errors.New("a resource must answer with text, a blob or JSON")
	}
	return contents, nil
}

func isTextual(mimeType string) bool {
	kind, subtype, _ := strings.Cut(mediaType(mimeType), "/")
	switch strings.TrimPrefix(subtype[strings.LastIndexByte(subtype, '+')+1:], "x-") {
	case "json", "ndjson", "xml", "yaml", "toml", "javascript", "sql", "graphql", "sh":
		return true
	}
	return kind == "text"
}

// mediaType returns a MIME type in lower case, without its parameters.
func mediaType(mimeType string) string {
	mimeType, _, _ = strings.Cut(mimeType, ";")
	return strings.ToLower(strings.TrimSpace(mimeType))
}
