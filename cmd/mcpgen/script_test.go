package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected files inside the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mcpgen": main})
}

func TestScript(t *testing.T) {
	module := testenv.Module(t, nil)
	variables := []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOPROXY", "GOSUMDB", "GOFLAGS", "GOTOOLCHAIN"}
	values := strings.Split(testenv.Go(t, module, append([]string{"env"}, variables...)...), "\n")
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for i, name := range variables {
				env.Setenv(name, values[i])
			}
			env.Setenv("CHECKOUT", testenv.Root())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"replace": replace,
			"crlf":    crlf,
			// gomod makes the current folder a module that uses this checkout.
			"gomod": func(ts *testscript.TestScript, _ bool, _ []string) {
				for _, name := range []string{"go.mod", "go.sum"} {
					writeFile(ts, name, ts.ReadFile(filepath.Join(module, name)))
				}
			},
		},
	})
}

// exits CODE PROGRAM ARGS... runs a program that must give exactly that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// replace FILE OLD NEW edits a file, which must contain OLD.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, args[1]) {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	writeFile(ts, args[0], strings.ReplaceAll(content, args[1], args[2]))
}

// crlf FILE... converts files to CRLF line endings, as a git checkout on Windows does.
func crlf(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		writeFile(ts, name, strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n"))
	}
}

func writeFile(ts *testscript.TestScript, name, content string) {
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o644))
}
