package testenv

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/mod/modfile"
)

// testFolder is the folder of the package under test, read before any test can leave it.
var testFolder, _ = os.Getwd()

// Module writes files into a new module, example.com/user, that depends on
// this checkout and has mcpgen as a tool. It returns the module's folder.
//
// The new module has the requirements of the module that the test is in, so
// its code can import any library that the test can.
func Module(tb testing.TB, files map[string]string) string {
	tb.Helper()
	must := func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
	}
	own := enclosingModule(testFolder)
	goMod := readGoMod(tb, own)
	must(goMod.AddModuleStmt("example.com/user"))
	must(goMod.AddTool(ModulePath + "/cmd/mcpgen"))
	if own == Root() {
		must(goMod.AddRequire(ModulePath, "v0.0.0"))
	}
	workspace, err := modfile.ParseWork("go.work", []byte(Read(tb, filepath.Join(Root(), "go.work"))), nil)
	must(err)
	for _, use := range workspace.Use {
		folder := filepath.Join(Root(), use.Path)
		if path := readGoMod(tb, folder).Module.Mod.Path; requires(goMod, path) {
			must(goMod.AddReplace(path, "", filepath.ToSlash(folder), ""))
		}
	}
	formatted, err := goMod.Format()
	must(err)

	dir := tb.TempDir()
	Write(tb, dir, map[string]string{"go.mod": string(formatted), "go.sum": Read(tb, filepath.Join(own, "go.sum"))})
	Write(tb, dir, files)
	return dir
}

func enclosingModule(dir string) string {
	for {
		_, err := os.Stat(filepath.Join(dir, "go.mod"))
		if !errors.Is(err, fs.ErrNotExist) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return Root()
		}
		dir = filepath.Dir(dir)
	}
}

func readGoMod(tb testing.TB, dir string) *modfile.File {
	tb.Helper()
	path := filepath.Join(dir, "go.mod")
	file, err := modfile.Parse(path, []byte(Read(tb, path)), nil)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func requires(file *modfile.File, path string) bool {
	for _, required := range file.Require {
		if required.Mod.Path == path {
			return true
		}
	}
	return false
}
