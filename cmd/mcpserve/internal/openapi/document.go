package openapi

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/text"
)

// maxDocumentBytes limits a document together with the files that it refers to.
const maxDocumentBytes = 64 << 20

// document is an OpenAPI document, with the files that its references have led to so far.
//
// References are followed here, one at a time, and not by libopenapi's model builder.
// That resolves the whole document at once: one dangling path item costs it all the
// paths, it takes a "$ref" inside an example for a reference, and it opens any file.
type document struct {
	root *jsontree.Value
	dir  string
	// is30 is true for OpenAPI 3.0, whose schemas differ from JSON Schema.
	is30      bool
	files     map[string]parsedFile
	positions map[*jsontree.Value]diag.Position
	indexes   map[*jsontree.Value]map[string]*jsontree.Value
	bytesLeft int64
}

type parsedFile struct {
	root *jsontree.Value
	err  error
}

func openDocument(path string) (*document, error) {
	if strings.Contains(path, "://") {
		return nil, errors.New("mcpserve fetches nothing; download the document, and give its path")
	}
	path = filepath.Clean(path)
	d := &document{
		dir: filepath.Dir(path), bytesLeft: maxDocumentBytes, files: map[string]parsedFile{},
		positions: map[*jsontree.Value]diag.Position{}, indexes: map[*jsontree.Value]map[string]*jsontree.Value{},
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if d.root, err = d.read(path, file); err != nil {
		return nil, err
	}
	d.files[path] = parsedFile{root: d.root}
	return d, d.checkVersion()
}

func (d *document) checkVersion() error {
	swagger, version := d.root.Get("swagger"), d.root.Get("openapi")
	number := scalarText(version) + "."
	d.is30 = strings.HasPrefix(number, "3.0.")
	switch {
	case swagger != nil:
		return d.errorf(swagger,
			"this is a Swagger 2.0 document; convert it to OpenAPI 3 first, for example with swagger2openapi")
	case version == nil:
		return d.errorf(d.root, `this is not an OpenAPI document: it has no "openapi" key`)
	case !d.is30 && !strings.HasPrefix(number, "3.1."):
		return d.errorf(version, "OpenAPI %s is not supported; convert the document to 3.0 or 3.1", scalarText(version))
	}
	return nil
}

// read parses a file, and closes it.
func (d *document) read(path string, file *os.File) (*jsontree.Value, error) {
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, d.bytesLeft+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > d.bytesLeft {
		return nil, errorAt(diag.Position{File: path}, "the document is over the limit of %d MiB", maxDocumentBytes>>20)
	}
	d.bytesLeft -= int64(len(data))
	return parse(path, text.ToUTF8(data), d.positions)
}

// errorf returns an error at the place of a value.
func (d *document) errorf(at *jsontree.Value, format string, args ...any) error {
	return errorAt(d.positions[at], format, args...)
}

func errorAt(pos diag.Position, format string, args ...any) error {
	return diag.Diagnostic{Position: pos, Message: text.Printable(fmt.Sprintf(format, args...))}
}

// expect returns an error if one of an object's keys has a value of another kind. Null counts as absent.
func (d *document) expect(object *jsontree.Value, kind jsontree.Kind, keys ...string) error {
	for _, key := range keys {
		if value := object.Get(key); value != nil && value.Kind() != kind && value.Kind() != jsontree.Null {
			return d.errorf(value, "%q must be of type %s, not %s", key, kind, value.Kind())
		}
	}
	return nil
}

// object returns the object that value is, or that it refers to.
func (d *document) object(value *jsontree.Value, what string) (*jsontree.Value, error) {
	seen := map[*jsontree.Value]bool{}
	for value.Has("$ref") {
		if seen[value] {
			return nil, d.errorf(value, "this reference leads back to itself")
		}
		seen[value] = true
		var err error
		if value, err = d.target(value.Get("$ref")); err != nil {
			return nil, err
		}
	}
	if value.Kind() != jsontree.Object {
		return nil, d.errorf(value, "%s must be an object, not %s", what, value.Kind())
	}
	return value, nil
}

// target returns what the value of a "$ref" key refers to.
func (d *document) target(ref *jsontree.Value) (*jsontree.Value, error) {
	address, err := url.Parse(strings.TrimSpace(ref.Text()))
	if err != nil || ref.Kind() != jsontree.String {
		return nil, d.errorf(ref, "the reference %s is not a valid URL", ref)
	}
	if address.Scheme != "" || address.Host != "" {
		return nil, d.errorf(ref, "the reference %s is to a URL, and mcpserve fetches nothing; "+
			"save that file beside the document, and refer to the copy", ref)
	}
	path := d.positions[ref].File
	if address.Path != "" {
		path = filepath.Join(filepath.Dir(path), address.Path)
	}
	value, err := d.file(path)
	if _, positioned := errors.AsType[diag.Diagnostic](err); positioned {
		return nil, err
	} else if err != nil {
		return nil, d.errorf(ref, "cannot follow the reference %s: %v", ref, err)
	}
	if address.Fragment == "" {
		return value, nil
	}
	pointer, ok := strings.CutPrefix(address.Fragment, "/")
	if !ok {
		return nil, d.errorf(ref, `the reference %s is to an anchor; use a path such as "#/components/schemas/Name"`, ref)
	}
	for token := range strings.SplitSeq(pointer, "/") {
		key := pointerEscapes.Replace(token)
		if value = d.child(value, key); value == nil {
			return nil, d.errorf(ref, "the reference %s is dangling: %s has no %q there", ref, filepath.Base(path), key)
		}
	}
	return value, nil
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func (d *document) child(parent *jsontree.Value, key string) *jsontree.Value {
	if i, err := strconv.Atoi(key); err == nil && 0 <= i && i < len(parent.Items()) {
		return parent.Items()[i]
	}
	// A document can have thousands of components, each of which is looked up many times.
	if d.indexes[parent] == nil {
		d.indexes[parent] = schemadoc.ByKey(parent)
	}
	return d.indexes[parent][key]
}

// file returns the content of a file in or below the document's folder.
func (d *document) file(path string) (*jsontree.Value, error) {
	parsed, ok := d.files[path]
	if !ok {
		parsed.root, parsed.err = d.readBeside(path)
		d.files[path] = parsed
	}
	return parsed.root, parsed.err
}

func (d *document) readBeside(path string) (*jsontree.Value, error) {
	name, err := filepath.Rel(d.dir, path)
	if err != nil || !filepath.IsLocal(name) {
		return nil, errors.New("the file is outside the document's folder; copy it there, and refer to the copy")
	}
	// OpenInRoot also refuses a symbolic link that leads out of the folder.
	file, err := os.OpenInRoot(d.dir, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist", path)
	} else if err != nil {
		return nil, err
	}
	return d.read(path, file)
}

// scalarText returns a string, or the text of a number or boolean that YAML read from an unquoted word.
func scalarText(value *jsontree.Value) string {
	if value.Kind() == jsontree.Number || value.Kind() == jsontree.Bool {
		return value.String()
	}
	return value.Text()
}

// prose returns a description with its line endings made uniform and its ends trimmed.
func prose(value *jsontree.Value) string {
	return strings.TrimSpace(strings.ReplaceAll(scalarText(value), "\r\n", "\n"))
}
