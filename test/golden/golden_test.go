package golden

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

var (
	update = flag.Bool("update", false, "rewrite diagnostics, generated files and the wording of errors")
	only   = flag.String("cases", "", "run only the cases that match this regular expression")
)

const (
	sourceFile   = "tools.go"
	goFile       = "tools_mcp.gen.go"
	contractFile = "tools_mcp.gen.json"
)

// expectations are the sections that are not source files.
var expectations = []string{"calls", "diagnostics", "drift", goFile, contractFile}

type goldenCase struct {
	name    string // also its folder in the module
	file    string
	archive *txtar.Archive
}

func TestGolden(t *testing.T) {
	cases := readCases(t)
	module := testenv.Module(t, nil)
	for _, c := range cases {
		testenv.Write(t, filepath.Join(module, c.name), c.sources())
	}
	diagnostics := rig.Generate(t, module, "./...")
	var served []goldenCase
	var packages []string
	for _, c := range cases {
		t.Run("generate/"+c.name, func(t *testing.T) {
			if c.checkGenerated(t, filepath.Join(module, c.name), diagnostics) {
				served, packages = append(served, c), append(packages, c.name)
			}
		})
	}
	if len(served) == 0 {
		return
	}
	program := rig.Build(t, module, packages)
	for _, c := range served {
		t.Run("serve/"+c.name, func(t *testing.T) {
			c.checkCalls(t, program)
			c.checkDrift(t, module)
		})
	}
	t.Run("vet", func(t *testing.T) {
		// The cases' own struct tags are odd on purpose.
		vet := []string{"vet", "-structtag=false"}
		for _, name := range packages {
			vet = append(vet, "./"+name)
		}
		testenv.Go(t, module, vet...)
	})
}

func readCases(t *testing.T) (cases []goldenCase) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(testenv.Root(), "testdata", "golden", "*", "*.txtar"))
	wanted := regexp.MustCompile(*only)
	for _, file := range files {
		name := path.Join(filepath.Base(filepath.Dir(file)), strings.TrimSuffix(filepath.Base(file), ".txtar"))
		if wanted.MatchString(name) {
			cases = append(cases, goldenCase{name, file, txtar.Parse([]byte(testenv.Read(t, file)))})
		}
	}
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	return cases
}

func (c goldenCase) sources() map[string]string {
	files := map[string]string{}
	for _, file := range c.archive.Files {
		if name, ok := strings.CutSuffix(file.Name, ".crlf"); ok {
			files[name] = "\ufeff" + strings.ReplaceAll(string(file.Data), "\n", "\r\n")
		} else if !slices.Contains(expectations, name) {
			files[name] = string(file.Data)
		}
	}
	return files
}

// section returns nil if the case has none of that name.
func (c goldenCase) section(name string) *txtar.File {
	if i := slices.IndexFunc(c.archive.Files, func(f txtar.File) bool { return f.Name == name }); i >= 0 {
		return &c.archive.Files[i]
	}
	return nil
}

func (c goldenCase) expect(t *testing.T, section *txtar.File, got string) {
	t.Helper()
	switch {
	case string(section.Data) == got:
	case *update:
		section.Data = []byte(got)
		if err := os.WriteFile(c.file, txtar.Format(c.archive), 0o644); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("%s differs; if that is right, run with -update:\n%s",
			section.Name, udiff.Unified("want", "got", string(section.Data), got))
	}
}

// checkGenerated reports whether the case has code to run.
func (c goldenCase) checkGenerated(t *testing.T, dir string, all diag.List) bool {
	own := slices.DeleteFunc(all.Sorted(dir), func(d diag.Diagnostic) bool { return filepath.IsAbs(d.File) })
	switch section := c.section("diagnostics"); {
	case (section == nil) != (len(own) == 0):
		t.Errorf("diagnostics expected: %t; got:\n%s", section != nil, own)
	case section != nil:
		c.expect(t, section, own.String())
	}
	code, err := os.ReadFile(filepath.Join(dir, goFile))
	if written := err == nil; written == own.HasErrors() {
		t.Errorf("code was written: %t; there were errors: %t", written, own.HasErrors())
	}
	if err != nil {
		return false
	}
	if formatted, err := format.Source(code); string(formatted) != string(code) {
		t.Errorf("the output is not as gofmt leaves it: %v", err)
	}
	for _, name := range []string{goFile, contractFile} {
		if section := c.section(name); section != nil {
			c.expect(t, section, testenv.Read(t, filepath.Join(dir, name)))
		}
	}
	return true
}

// checkDrift compiles the generated file beside each edit of its source.
func (c goldenCase) checkDrift(t *testing.T, module string) {
	section := c.section("drift")
	if section == nil {
		return
	}
	dir := filepath.Join(module, c.name)
	edits := strings.Split(strings.TrimSpace(string(section.Data)), "\n")
	source, code := c.sources()[sourceFile], testenv.Read(t, filepath.Join(dir, goFile))
	for i, edit := range edits {
		before, after, _ := strings.Cut(edit, " => ")
		testenv.Write(t, filepath.Join(dir, "drift", fmt.Sprint("edit", i)), map[string]string{
			sourceFile: strings.Replace(source, before, after, 1),
			goFile:     code,
		})
	}
	output, _ := testenv.Command(t, dir, "go", "build", "./drift/...").CombinedOutput()
	for i, edit := range edits {
		if !strings.Contains(string(output), filepath.Join(fmt.Sprint("edit", i), goFile)) {
			t.Errorf("the generated file still compiles after %s", edit)
		}
	}
}
