// Package testenv gives tests the things outside their own package: the
// checkout, outside data, Node, and scratch modules that use this mcpgen.
package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// ModulePath is the import path of the root module.
const ModulePath = "github.com/mcpgen/mcpgen"

// dataVariable names the folder of outside test data.
const dataVariable = "MCPGEN_TESTDATA"

// Root returns the folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Data returns a path under the folder of outside test data. The test is
// skipped if there is no such folder.
func Data(tb testing.TB, elem ...string) string {
	tb.Helper()
	dir := os.Getenv(dataVariable)
	if dir == "" {
		tb.Skipf("set %s to the folder of outside test data to run this test", dataVariable)
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}

// Node returns a command that runs node in test/node, beside its packages.
func Node(tb testing.TB, args ...string) *exec.Cmd {
	tb.Helper()
	dir := filepath.Join(Root(), "test", "node")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		tb.Fatalf("run npm ci in test/node first: %v", err)
	}
	return Command(tb, dir, "node", args...)
}

// dependOnSource keeps go test from reusing a pass once the product has changed.
// Its cache sees the folders that a test opens, but not what a subprocess reads.
var dependOnSource = sync.OnceFunc(func() {
	for _, dir := range []string{"cmd", "examples", "internal", "runtime"} {
		_ = filepath.WalkDir(filepath.Join(Root(), dir), func(string, fs.DirEntry, error) error { return nil })
	}
})

// Command returns a command that runs in dir and ends with the test.
func Command(tb testing.TB, dir, name string, args ...string) *exec.Cmd {
	dependOnSource()
	cmd := exec.CommandContext(tb.Context(), name, args...)
	cmd.Dir = dir
	return cmd
}

// Output runs cmd and returns what it printed to stdout. If it fails, so does the test.
func Output(tb testing.TB, cmd *exec.Cmd) string {
	tb.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return string(stdout)
}

// Go runs the go command in dir and returns what it printed to stdout.
func Go(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	return Output(tb, Command(tb, dir, "go", args...))
}

// Build compiles the main package pkg, as seen from dir, and returns the program's path.
func Build(tb testing.TB, dir, pkg string) string {
	tb.Helper()
	program := filepath.Join(tb.TempDir(), "program.exe")
	Go(tb, dir, "build", "-o", program, pkg)
	return program
}

// Write writes files, whose keys are slash-separated paths, under dir.
func Write(tb testing.TB, dir string, files map[string]string) {
	tb.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
}

// Read returns the content of a file.
func Read(tb testing.TB, path string) string {
	tb.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}
