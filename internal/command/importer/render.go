package importer

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// sourceFile is a Go file being put together.
type sourceFile struct {
	name     string
	generate bool // has the go:generate line
	main     bool // has func main
	decls    []*decl
	function *function
}

// function is a handler.
type function struct {
	name, directive string
	comment, args   []string
	input, output   *decl
	binary          bool // returns bytes in place of a string
}

// decl is a declared type.
type decl struct {
	name                          string
	home                          string // the path of the schema that it was made for
	annotated                     bool
	comment, directives, keywords []string

	underlying string
	constants  []constant
	isStruct   bool
	fields     []*field
	method     string // of a union's interface
	implements string // that method, on a variant
}

type constant struct{ name, value string }

type field struct {
	name string
	goType
	pointer, required bool
	comment           []string
	json, prose       string // the json and jsonschema tags
}

func (im *importer) render(pkg string) error {
	state := map[*decl]visit{}
	for _, f := range im.sources {
		for _, d := range f.decls {
			breakCycles(d, state)
		}
	}
	for _, f := range im.sources {
		body := f.body()
		if body == "" && !f.generate {
			continue
		}
		head := "package " + pkg + "\n\n"
		imports, err := importsOf(head + body)
		if f.generate {
			imports += "//go:generate go tool mcpgen\n\n"
		}
		var content []byte
		if err == nil {
			content, err = format.Source([]byte(head + imports + body))
		}
		if err != nil {
			return fmt.Errorf("%s would not be valid Go: %w", f.name, err)
		}
		im.Files = append(im.Files, File{Name: f.name, Content: content})
	}
	sorted.InPlace(im.Files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return nil
}

type visit uint8

const (
	entered visit = iota + 1
	finished
)

// breakCycles adds a pointer wherever a struct would hold itself.
func breakCycles(d *decl, state map[*decl]visit) {
	if state[d] != 0 {
		return
	}
	state[d] = entered
	for _, f := range d.fields {
		if f.decl != nil && !f.pointer {
			f.pointer = state[f.decl] == entered
			breakCycles(f.decl, state)
		}
	}
	state[d] = finished
}

const runtimePath = "github.com/mcpgen/mcpgen/runtime"

// importsOf returns the import declaration that a file needs.
func importsOf(source string) (string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	used := map[string]bool{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			used[fmt.Sprint(selector.X)] = true
		}
	}
	var lines string
	for _, path := range []string{"context", "encoding/json", "errors", "time", runtimePath} {
		if used[path[strings.LastIndexByte(path, '/')+1:]] {
			if path == runtimePath {
				lines += "\n"
			}
			lines += strconv.Quote(path) + "\n"
		}
	}
	if lines == "" {
		return "", nil
	}
	return "import (\n" + lines + ")\n\n", nil
}

func (f *sourceFile) body() string {
	var b strings.Builder
	if f.main {
		b.WriteString("func main() {\nruntime.Main(runtime.Options{Name: \"imported\", Version: \"0.1.0\"}, MCPRouter())\n}\n\n")
	}
	for _, d := range f.decls {
		d.write(&b)
	}
	if f.function != nil {
		f.function.write(&b)
	}
	return b.String()
}

// directiveLines lays out a directive, on several lines if it is long.
func directiveLines(name string, args []string) []string {
	var lines []string
	for _, arg := range args {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(arg) < lineWidth {
			lines[last] += " " + arg
		} else {
			lines = append(lines, directive.Prefix+name+" "+arg)
		}
	}
	return lines
}

func writeLines(b *strings.Builder, indent string, groups ...[]string) {
	for _, line := range slices.Concat(groups...) {
		b.WriteString(indent + line + "\n")
	}
}

func (f *function) write(b *strings.Builder) {
	lines := directiveLines(f.directive, f.args)
	if lines == nil {
		lines = []string{directive.Prefix + f.directive}
	}
	writeLines(b, "", f.comment, lines)
	parameters, result, zero := "ctx context.Context", "string", `""`
	if f.input != nil {
		parameters += ", args " + f.input.name
	}
	switch {
	case f.output != nil:
		result, zero = f.output.name, "nil"
		if f.output.isStruct {
			zero = result + "{}"
		}
	case f.binary:
		result, zero = "[]byte", "nil"
	}
	fmt.Fprintf(b, "func %s(%s) (%s, error) {\nreturn %s, errors.New(\"not implemented\")\n}\n",
		f.name, parameters, result, zero)
}

func (d *decl) write(b *strings.Builder) {
	writeLines(b, "", d.comment, d.directives, directiveLines(directive.Schema, d.keywords))
	switch {
	case d.method != "":
		fmt.Fprintf(b, "type %s interface{ %s() }\n\n", d.name, d.method)
	case d.isStruct && len(d.fields) == 0:
		fmt.Fprintf(b, "type %s struct{}\n\n", d.name)
	case d.isStruct:
		fmt.Fprintf(b, "type %s struct {\n", d.name)
		for _, f := range d.fields {
			f.write(b)
		}
		b.WriteString("}\n\n")
	default:
		fmt.Fprintf(b, "type %s %s\n\n", d.name, d.underlying)
	}
	if len(d.constants) > 0 {
		b.WriteString("const (\n")
		for _, c := range d.constants {
			fmt.Fprintf(b, "%s %s = %q\n", c.name, d.name, c.value)
		}
		b.WriteString(")\n\n")
	}
	if d.implements != "" {
		fmt.Fprintf(b, "func (%s) %s() {}\n\n", d.name, d.implements)
	}
}

func (f *field) write(b *strings.Builder) {
	expr, keywords := f.expr, f.keywords
	if f.pointer {
		expr = "*" + expr
	}
	if f.nullable {
		expr = nullable(expr)
	}
	if f.required && (f.pointer || f.nullable || f.annotations.Has("default")) {
		keywords = append([]string{"required"}, keywords...)
	}
	writeLines(b, "\t", f.comment, directiveLines(directive.Schema, keywords))
	var tags []string
	if f.json != "" {
		tags = append(tags, "json:"+strconv.Quote(f.json))
	}
	if f.prose != "" {
		tags = append(tags, "jsonschema:"+strconv.Quote(f.prose))
	}
	// Inside a tag's quotes, an escape spares the tag a second layer of them.
	tag := strings.ReplaceAll(strings.Join(tags, " "), "`", `\x60`)
	if tag != "" {
		tag = "`" + tag + "`"
	}
	fmt.Fprintf(b, "\t%s %s %s\n", f.name, expr, tag)
}
