// Package importer writes annotated Go for an existing server's tools, prompts and resources.
// Generating from that Go gives the same lists again.
package importer

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Target describes the package that the files will join, which may be new.
type Target struct {
	Package     string
	Identifiers []string // that it already declares
	Files       []string // that its folder already holds
	Generates   bool     // it already has mcpgen's go:generate line
}

// File is a file to write.
type File struct {
	Name    string // slash-separated, from the package's folder
	Content []byte
}

// Note reports something that could not be imported as plain Go.
type Note struct {
	Entry   string // such as "tool get_me"
	Path    string // such as "input.labels[]", or ""
	Message string
	// Kept is true if json= preserves the whole schema. Otherwise the generated contract will differ
	// from the original.
	Kept bool
	// Advice is true if the import is exact, but the user may want to change it.
	Advice bool
}

func (n Note) String() string {
	if n.Path == "" {
		return n.Entry + ": " + n.Message
	}
	return n.Entry + " " + n.Path + ": " + n.Message
}

// Result is the outcome of an import.
type Result struct {
	Files []File
	Notes []Note
}

// importer holds what the entries of one import share.
type importer struct {
	Result
	names     namespace
	fileNames namespace
	toolNames namespace
	sources   []*sourceFile
	common    *sourceFile
	enums     map[string]*sharedEnum
	shared    map[string]goType // definitions, by name and fingerprint
}

// Import returns a file for each tool, prompt and resource, and one for what they share.
func Import(c *contract.Contract, target Target) (*Result, error) {
	if !token.IsIdentifier(target.Package) || target.Package == "_" {
		return nil, fmt.Errorf("%q is not a Go package name; give one with --package", target.Package)
	}
	im := &importer{
		names: newNamespace(append([]string{"MCPRouter", "MCPConfigRouter"}, target.Identifiers...)), fileNames: namespace{},
		enums: findSharedEnums(c.Tools), shared: map[string]goType{},
	}
	im.common, im.toolNames = im.commonFile(target), namespace{}
	for _, tool := range c.Tools {
		im.toolNames[tool.Name()] = 1
	}

	// Functions are named first, so that no type takes a handler's name.
	entries := slices.Concat(
		im.entries("tool", "name", c.Tools, (*entry).tool),
		im.entries("prompt", "name", c.Prompts, (*entry).prompt),
		im.entries("resource", "uri", c.Resources, (*entry).resource),
		im.entries("template", "uriTemplate", c.ResourceTemplates, (*entry).template),
	)
	for _, e := range entries {
		e.convert(e)
	}
	if err := im.render(target.Package); err != nil {
		return nil, err
	}
	return &im.Result, nil
}

func (im *importer) commonFile(target Target) *sourceFile {
	taken := newNamespace(target.Files)
	name := "mcp.go"
	for i := 2; taken[name] > 0; i++ {
		name = fmt.Sprintf("mcp%d.go", i)
	}
	f := &sourceFile{name: name, generate: !target.Generates, main: target.Package == "main" && im.names["main"] == 0}
	im.sources = append(im.sources, f)
	return f
}

// entry is a tool, prompt or resource that is being imported.
type entry struct {
	*importer
	json     *jsontree.Value
	label    string // for notes
	function string
	stem     string // of its files
	file     *sourceFile
	convert  func(*entry)
	// likelyIntegers are the paths of the float64 fields whose names suggest whole numbers.
	likelyIntegers []string
}

func (im *importer) entries(section, key string, listed []contract.Entry, convert func(*entry)) []*entry {
	var entries []*entry
	seen := map[[2]string]bool{}
	for _, item := range listed {
		id := item.JSON.Get(key).Text()
		e := &entry{importer: im, json: item.JSON, label: section + " " + quoteIfNeeded(id), convert: convert}
		unique := [2]string{routerOf(item.JSON), id}
		if seen[unique] {
			e.notef("", "left out, since an earlier %s has the same %s", section, key)
			continue
		}
		seen[unique] = true
		base := exported(item.Name(), "X")
		e.function = im.names.claim(base, base+exported(section, ""))
		// Without the suffix, the go command would treat run_test.go as a test, and build_windows.go
		// as a file for Windows only.
		e.stem = im.fileNames.claim(fileStem(item.Name()) + "_" + section)
		e.file = &sourceFile{name: e.stem + ".go"}
		im.sources = append(im.sources, e.file)
		entries = append(entries, e)
	}
	return entries
}

func (e *entry) notef(path, format string, args ...any) {
	e.Notes = append(e.Notes, Note{Entry: e.label, Path: path, Message: fmt.Sprintf(format, args...)})
}

// dropped reports each key of v that is not in used.
func (e *entry) dropped(path string, v *jsontree.Value, used ...string) {
	for _, m := range v.Members() {
		if !slices.Contains(used, m.Key) && m.Value.Kind() != jsontree.Null {
			e.notef(path, "left out %s: %s", quoteIfNeeded(m.Key), brief(m.Value))
		}
	}
}

func brief(v *jsontree.Value) string {
	const limit = 100
	if text := []rune(v.String()); len(text) > limit {
		return string(text[:limit]) + "…"
	}
	return v.String()
}
