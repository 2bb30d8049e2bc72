package parse_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/parse"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// The application and the library that it imports both call generated code.
// Neither imports the standard library, which keeps builds with odd flags quick.
const (
	appSource = `package main

import "%s"

// D.
//
//mcp:tool
func Do(lib.Args) {}

func main() { MCPRouter() }
`
	libSource = `package lib

type Args struct {
	// The depth.
	//mcp:schema minimum=1
	Depth int
}

// D.
//
//mcp:tool
func Ping() {}

func Router() { MCPRouter() }
`
	appModel = `package main
router ""
  tool Name="do" Description="D."
    func Do result=none
    args struct(lib.Args)
      "Depth" Depth: int64 Description="The depth." Minimum=1
`
)

var plainLib = strings.Replace(libSource, "MCPRouter()", "", 1)

func scratch(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"go.mod": goMod("example.com/user")})
	testenv.Write(t, dir, files)
	return dir
}

func goMod(path string) string { return "module " + path + "\n\ngo 1.26.0\n" }

func expect(t *testing.T, results []parse.Result, dir, want string) {
	t.Helper()
	if diff := cmp.Diff(want, summary(results, dir)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", filepath.Base(dir), diff)
	}
}

func TestGeneratedFilesNeverBlockLoading(t *testing.T) {
	t.Parallel()
	const good = genfile.Header + "\n\npackage PKG\n\nfunc MCPRouter() {}\n"
	states := map[string]string{
		"absent":    "",
		"current":   good,
		"stale":     good + "var _ = Gone{}\n",
		"truncated": good + "func broken(",
		"binary":    good + "\x00\xff",
		"saved":     "\ufeff" + strings.ReplaceAll(good+"var _ = Gone{}\n", "\n", "\r\n"),
		"renamed":   strings.Replace(good, "PKG", "former", 1),
		"unknown":   strings.Replace(good, "func", "import _ \"example.com/user/gone\"\n\nfunc", 1),
		"cycle":     strings.Replace(good, "func", "import _ \"example.com/user/cycle/lib\"\n\nfunc", 1),
		"body":      good + "<<<<<<< HEAD\nvar a = 1\n=======\nvar a = 2\n>>>>>>> other\n",
		"imports":   strings.Replace(good, "func", "import (\n<<<<<<< HEAD\n\t\"a\"\n=======\n>>>>>>> other\n)\nfunc", 1),
		"first":     "<<<<<<< HEAD\n" + good + "=======\n" + good + ">>>>>>> other\n",
	}
	files := map[string]string{}
	var apps []string
	for name, generated := range states {
		files[name+"/app/z.go"] = fmt.Sprintf(appSource, "example.com/user/"+name+"/lib")
		files[name+"/lib/z.go"] = libSource
		if generated != "" {
			files[name+"/app/main"+genfile.Suffix] = strings.ReplaceAll(generated, "PKG", "main")
			files[name+"/lib/lib"+genfile.Suffix] = strings.ReplaceAll(generated, "PKG", "lib")
		}
		apps = append(apps, "./"+name+"/app")
	}
	dir := scratch(t, files)
	for _, patterns := range [][]string{{"./..."}, apps} {
		results := load(t, dir, patterns...)
		for name := range states {
			t.Run(name, func(t *testing.T) { expect(t, results, filepath.Join(dir, name, "app"), appModel) })
		}
	}
	alone := filepath.Join(dir, "first", "app")
	expect(t, load(t, alone), alone, appModel)
}

func TestOnlyTheHeaderHidesAFile(t *testing.T) {
	t.Parallel()
	dir := scratch(t, map[string]string{
		"mine/a.go":                    "package mine\n\n// D.\n//mcp:tool\nfunc Do() {}\n",
		"mine/mine" + genfile.Suffix:   "package mine\n\nfunc MCPRouter() {}\n",
		"orphan/left" + genfile.Suffix: genfile.Header + "\n\npackage left\n",
	})
	results := load(t, dir, "./...")
	expect(t, results, dir, "mine/mine_mcp.gen.go:3:6: MCPRouter is a name that mcpgen generates; rename yours\n")
	if len(results) != 2 || results[1].Package != nil || results[1].Path != "example.com/user/orphan" {
		t.Errorf("a package with only a generated file must be a result with no model; got %+v", results)
	}
}

func TestOtherModules(t *testing.T) {
	app := fmt.Sprintf(appSource, "example.com/lib")
	requires := goMod("example.com/user") + "\nrequire example.com/lib v1.0.0\n"
	replaced := map[string]string{
		"go.mod": requires + "\nreplace example.com/lib => ./lib\n", "app/a.go": app,
		"lib/go.mod": goMod("example.com/lib"), "lib/a.go": plainLib,
	}
	for name, c := range map[string]struct {
		flags string
		files map[string]string
	}{
		"replaced": {"", replaced},
		"trimpath": {"-trimpath", replaced},
		"workspace": {"", map[string]string{
			"go.work": "go 1.26.0\n\nuse (\n\t.\n\t./lib\n)\n", "app/a.go": app,
			"lib/go.mod": goMod("example.com/lib"), "lib/a.go": plainLib,
		}},
		"vendored": {"", map[string]string{
			"go.mod": requires, "app/a.go": app, "vendor/example.com/lib/a.go": plainLib,
			"vendor/modules.txt": "# example.com/lib v1.0.0\n## explicit; go 1.26.0\nexample.com/lib\n",
		}},
		"tags": {"-tags=chosen", map[string]string{
			"app/a.go": fmt.Sprintf(appSource, "example.com/user/lib"),
			"lib/a.go": "//go:build chosen\n\n" + plainLib,
			"lib/b.go": "//go:build !chosen\n\npackage lib\n\ntype Args struct{}\n",
		}},
		"line comments": {"", map[string]string{
			"app/a.go": fmt.Sprintf(appSource, "example.com/user/lib"),
			"lib/a.go": strings.Replace(plainLib, "type Args", "//line grammar.y:100\ntype Args", 1),
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("GOFLAGS", c.flags)
			t.Setenv("GOWORK", "")
			dir := filepath.Join(scratch(t, c.files), "app")
			expect(t, load(t, dir), dir, appModel)
		})
	}
}

func TestCgo(t *testing.T) {
	t.Parallel()
	if strings.TrimSpace(testenv.Go(t, ".", "env", "CGO_ENABLED")) != "1" {
		t.Skip("cgo is off")
	}
	const preamble = "\n\n// typedef struct { int n; } thing;\nimport \"C\"\n"
	withC := func(source string) string {
		return strings.Replace(source, "\n", preamble, 1) + "\ntype handle struct{ c *C.thing }\n"
	}
	dir := scratch(t, map[string]string{
		"app/a.go": withC(fmt.Sprintf(appSource, "example.com/user/lib")),
		"lib/a.go": withC(plainLib),
	})
	expect(t, load(t, dir, "./app"), dir, appModel)

	testenv.Write(t, dir, map[string]string{
		"ctypes/a.go": "package ctypes" + preamble + "\ntype Size C.long\n\ntype Args struct {\nN C.int\nS Size\n}\n\n// D.\n//\n//mcp:tool\nfunc Do(Args) {}\n",
	})
	expect(t, load(t, dir, "./ctypes"), dir, `ctypes/a.go:9:1: Args.N uses a C type, which generated code cannot name; use a Go type, and convert it in the handler
ctypes/a.go:10:1: Args.S uses a C type, which generated code cannot name; use a Go type, and convert it in the handler
`)
}

func TestWhatCannotBeLoaded(t *testing.T) {
	t.Parallel()
	dir := scratch(t, map[string]string{"empty/README": "", "broken/go.mod": "modul x\n"})
	for _, c := range []struct{ dir, pattern, want string }{
		{".", "./nowhere", "directory not found"},
		{".", "./empty", "no Go files in"},
		{".", "./empty/...", "no Go package matches ./empty/..."},
		{"broken", ".", "unknown directive: modul"},
	} {
		_, err := parse.Load(t.Context(), filepath.Join(dir, c.dir), c.pattern)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "stderr") {
			t.Errorf("%s in %s: got %v, want %q", c.pattern, c.dir, err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := parse.Load(ctx, dir); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func littleEndian(text string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	const text = "# Größe\n\nTwo\nlines."
	const source = "package p\n\n//mcp:tool doc=d.md\nfunc Do() {}\n"
	clean := map[string]string{
		"bare":  text,
		"bom":   "\ufeff" + text + "\n",
		"crlf":  strings.ReplaceAll(text+"\n\n", "\n", "\r\n"),
		"cr":    strings.ReplaceAll(text, "\n", "\r"),
		"utf16": littleEndian(strings.ReplaceAll(text+"\n", "\n", "\r\n")),
	}
	files := map[string]string{
		"latin/a.go": source, "latin/d.md": "Gr\xf6\xdfe",
		"wide/a.go": littleEndian(source), "wide/b.go": "package p\n",
	}
	for name, content := range clean {
		files[name+"/a.go"], files[name+"/d.md"] = "\ufeff"+source, content
	}
	dir := scratch(t, files)
	results := load(t, dir, "./...")
	for name := range clean {
		expect(t, results, filepath.Join(dir, name),
			fmt.Sprintf("package p\nrouter \"\"\n  tool Name=\"do\" Description=%q\n    func Do result=none\n", text))
	}
	expect(t, results, filepath.Join(dir, "latin"), "a.go:3:12: d.md is neither UTF-8 nor UTF-16; save it as UTF-8\n")
	expect(t, results, filepath.Join(dir, "wide"), "a.go: the file is UTF-16; save it as UTF-8, as Go requires\n")
}

func TestSymbolicLinksCannotBeEmbedded(t *testing.T) {
	t.Parallel()
	dir := scratch(t, map[string]string{"a.go": "//mcp:resource uri=a://b file=link.md\npackage p\n", "real.md": ""})
	if err := os.Symlink("real.md", filepath.Join(dir, "link.md")); err != nil {
		t.Skip(err)
	}
	expect(t, load(t, dir), dir, "a.go:1:26: link.md cannot be embedded: link.md is a symbolic link; use a copy\n")
}

func TestWhatGeneratedCodeNeeds(t *testing.T) {
	t.Parallel()
	dir := scratch(t, map[string]string{
		"a.go": `package p

type Base struct{ n int }

type Args struct {
	Base
	A, B Word
	// Copied.
	C    *Word
	X, Y []byte
	Z    []uint8
	Open Unspelt
	done chan<- func(...int) error
}

type Word string

type Unspelt struct{ m Missing }

// D.
//mcp:tool
func Do(Args) {}
`,
		"a_test.go":          "package p\n\nvar inTest int\n\nfunc init() {}\n",
		"b_test.go":          "package p_test\n\nvar outside int\n",
		"a_plan9.go":         "package p\n\nimport mcpWire \"os\"\n\nconst elsewhere = 1\n",
		"p" + genfile.Suffix: genfile.Header + "\npackage p\n\nvar generated int\n",
	})
	pkg := load(t, dir)[0].Package
	got := slices.Sorted(maps.Keys(pkg.Identifiers))
	if want := []string{"Args", "Base", "Do", "Unspelt", "Word", "elsewhere", "inTest", "mcpWire"}; !slices.Equal(got, want) {
		t.Errorf("identifiers: got %v, want %v", pkg.Identifiers, want)
	}
	args := pkg.Routers[0].Tools[0].Handler.Args
	f := args.Body.Fields
	if f[0].Type != f[1].Type || f[0].Type.Origin != nil || f[3].Type != f[5].Type {
		t.Error("plain uses of a type must share one node")
	}
	if c := f[2].Type; c.Keywords.Description != "" || c.Elem.Origin != f[0].Type || f[0].Type.Keywords.Description != "" {
		t.Error("a field's description must be on a copy of what its pointer holds")
	}
	shape := args.Go.Shape.Fields
	if done := shape[len(shape)-1]; shape[0].Name != "" || done.Name != "done" ||
		done.Type.Name != "chan<-" || !done.Type.Elem.Variadic {
		t.Errorf("the shape must have every field; got %+v", shape)
	}
	if embeds := args.Go.Embeds; len(embeds) != 1 || embeds[0].Name != "Base" || embeds[0].Shape == nil {
		t.Errorf("embeds: got %+v", embeds)
	}
	if f[6].Type.Go.Shape != nil {
		t.Error("a struct with a field that cannot be spelt must have no shape")
	}
}

func TestOnlyTheFirstParagraphOfALibrarysCommentIsUsed(t *testing.T) {
	const lib = "package lib\n\ntype Args struct {\n\t// How many.\n\t//\n\t// Sample code.\n\tCount int\n}\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"this module": {map[string]string{"app/a.go": fmt.Sprintf(appSource, "example.com/user/lib")}, "How many.\n\nSample code."},
		"another module": {map[string]string{
			"go.work":    "go 1.26.0\n\nuse (\n\t.\n\t./lib\n)\n",
			"app/a.go":   fmt.Sprintf(appSource, "example.com/lib"),
			"lib/go.mod": goMod("example.com/lib"),
		}, "How many."},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("GOWORK", "")
			c.files["lib/a.go"] = lib
			args := load(t, filepath.Join(scratch(t, c.files), "app"))[0].Package.Routers[0].Tools[0].Handler.Args
			if got := args.Body.Fields[0].Type.Keywords.Description; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
