package parse

import (
	"context"
	"fmt"
	"go/ast"
	goparser "go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/emit"
	"github.com/mcpgen/mcpgen/internal/parse/load"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// fuzzedSource has a hole for the keys of two directives, for the type of a field, and for its validator tag.
const fuzzedSource = `//mcp:package structtags=validator client
//mcp:type image/color.Gray %s
package tools

import "image/color"

func format(color.Gray) string         { return "" }
func parse(string) (color.Gray, error) { return color.Gray{}, nil }
func toList(color.Gray) ([]int, error) { return nil, nil }
func fromList([]int) color.Gray        { return color.Gray{} }

type Level string

const Low, High Level = "low", "high"

type Args struct {
	V %s %q
}

type Issue struct {
	Number int               "json:\"number\""
	Dotted string            "json:\"a.b,omitempty\""
	Shade  color.Gray        "json:\"shade\""
	Parent *Issue            "json:\"parent\""
	Labels []struct{ ID, Name string } "json:\"labels\""
	ByName map[string]*Issue "json:\"by\""
}

// Lists issues.
//
//mcp:tool %s
func List(Args) ([]Issue, error) { return nil, nil }
`

var fuzzedTypes = []string{
	"string", "int", "*uint8", "float32", "bool", "[]string", "[2][]*int", "map[string]Level", "[]byte", "color.Gray", "Issue",
}

// FuzzPackage fills in a package's validator tag, type mapping and view. Each
// diagnostic must be in the file, and without errors the generated code must compile.
func FuzzPackage(f *testing.F) {
	const mapping = "encode=format decode=parse"
	for i, tag := range []string{
		"required,max=5,startswith=a,contains=0x2C,ne=b,email|url", "gt=0,lte=1e3,ne=2", "omitempty,max=300,eq=1",
		"required,lt=1.5,oneof=0.25 1", "required,eq=true", "unique,gt=0,dive,required,datetime=2006-01-02",
		"len=2,dive,min=1,dive,omitnil,gt=0", "dive,keys,alpha,endkeys,oneof=low other", "max=3", "uuid4", "structonly",
	} {
		f.Add(uint8(i), tag, mapping, "readonly")
	}
	f.Add(uint8(0), "contains=\xff,oneof=\xfe", mapping, "readonly")
	f.Add(uint8(9), "min=1", `encode=toList decode=fromList minItems=1 items.maximum=255 description="A shade."`, "task=poll")
	f.Add(uint8(9), "", mapping+" enum=a,b pattern=^[ab]$ examples=a", "select=number,a.b,shade fields=number")
	f.Add(uint8(0), "", mapping, "readonly select=parent.parent.number,labels.Name,by.number fields budget=1KiB")
	f.Add(uint8(0), "oneof=ab 'a b'", `json={"type":"object"}`, "output=json")
	f.Add(uint8(9), "", "encode=toList decode=fromList items.maximum=1 examples=[1e9999999]", "readonly")
	f.Add(uint8(5), "dive,alpha,oneof=a 1", mapping, "readonly")
	f.Add(uint8(5), "dive,min=3,max=1", mapping, "readonly")
	packages := newPackagePool(f)
	f.Fuzz(func(t *testing.T, fieldType uint8, tag, mapping, tool string) {
		if strings.Contains(mapping+tool, "\n") || strings.Contains(tool, "doc=") {
			return // The first would add Go code, and the second read a file.
		}
		source := fmt.Sprintf(fuzzedSource, mapping, fuzzedTypes[int(fieldType)%len(fuzzedTypes)],
			"validate:"+strconv.Quote(tag), tool)
		p := packages.parserOf(t, source)
		code, problems := generateWith(p)
		for _, problem := range problems {
			if filepath.Base(problem.File) != "tools.go" || problem.Line < 1 || problem.Line > strings.Count(source, "\n") {
				t.Errorf("not in the file: %v", problem)
			}
		}
		if problems.HasErrors() {
			return
		}
		if err := packages.typeCheck(p.pkg.Path, source, string(code)); err != nil {
			t.Errorf("%v in:\n%s", err, code)
		}
	})
}

// generateWith takes the steps that mcpgen generate does.
func generateWith(p *parser) (code []byte, problems diag.List) {
	if !p.survey() || p.unreadable {
		return nil, p.diags
	}
	pkg := p.parse()
	switch {
	case pkg == nil:
		return nil, p.diags
	case p.diags.HasErrors():
		return nil, append(p.diags, compile.Check(pkg)...)
	}
	result, problems := compile.Package(pkg)
	problems = append(problems, p.diags...)
	if problems.HasErrors() {
		return nil, problems
	}
	code, more := emit.GoFile(result)
	return code, append(problems, more...)
}

// packagePool hands out packages that the go command has already listed, since running it takes far longer
// than the rest of a run. A package's file is read only when it is needed, so it can be written until then.
type packagePool struct {
	module  string
	program *load.Program
	unused  []*load.Package
}

func newPackagePool(tb testing.TB) *packagePool {
	tb.Helper()
	files := map[string]string{}
	for i := range 200 {
		files[fmt.Sprintf("p%d/tools.go", i)] = "package tools"
	}
	return &packagePool{module: testenv.Module(tb, files)}
}

func (pool *packagePool) parserOf(t *testing.T, source string) *parser {
	t.Helper()
	if len(pool.unused) == 0 {
		var err error
		pool.program, err = load.List(context.Background(), pool.module, "./...") //nolint:usetesting // It outlives this run.
		if err != nil {
			t.Fatal(err)
		}
		pool.unused = pool.program.Roots
	}
	pkg := pool.unused[0]
	pool.unused = pool.unused[1:]
	testenv.Write(t, pkg.Dir, map[string]string{"tools.go": source})
	// The go command must be able to list the package again.
	t.Cleanup(func() { testenv.Write(t, pkg.Dir, map[string]string{"tools.go": "package tools"}) })
	return newParser(pool.program, pkg)
}

// Import makes the pool a types.Importer.
func (pool *packagePool) Import(path string) (*types.Package, error) {
	pkg := pool.program.Import(path)
	if pkg == nil {
		return nil, fmt.Errorf("no package %s", path)
	}
	return pkg.Exported()
}

func (pool *packagePool) typeCheck(path string, sources ...string) error {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, source := range sources {
		file, err := goparser.ParseFile(fset, "", source, goparser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	_, err := (&types.Config{Importer: pool}).Check(path, fset, files, nil)
	return err
}
