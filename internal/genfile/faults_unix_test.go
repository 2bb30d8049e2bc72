//go:build unix

package genfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

const faultVariable = "GENFILE_TEST_FAULT"

// TestMain runs the writes that need an injected fault in a copy of the test
// program, since the fault would break the other tests.
func TestMain(m *testing.M) {
	if fault := os.Getenv(faultVariable); fault != "" {
		fmt.Println(writeUnder(fault))
		return
	}
	m.Run()
}

func changes(dir, letter string) []genfile.Change {
	return []genfile.Change{
		{Path: filepath.Join(dir, "small"), New: []byte(letter)},
		{Path: filepath.Join(dir, "large"), New: bytes.Repeat([]byte(letter), 1<<20)},
	}
}

func writeUnder(fault string) error {
	var err error
	switch fault {
	case "full":
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4096, Max: 4096})
	case "protected":
		// File modes do not restrict root.
		if os.Getuid() == 0 {
			const nobody = 65534
			err = syscall.Setuid(nobody)
		}
	case "killed":
		for err == nil {
			err = errors.Join(genfile.Apply(changes(".", "b")), genfile.Apply(changes(".", "c")))
		}
	}
	if err != nil {
		return err
	}
	return genfile.Apply(changes(".", "b"))
}

func TestUnwritableFolder(t *testing.T) {
	for fault, want := range map[string]string{
		"full":      "write large: file too large\n",
		"protected": "write small: permission denied\n",
	} {
		t.Run(fault, func(t *testing.T) {
			dir := t.TempDir()
			before := map[string]string{"small": "a", "large": "a"}
			testenv.Write(t, dir, before)
			if fault == "protected" {
				must(t, os.Chmod(dir, 0o555))
			}
			t.Setenv(faultVariable, fault)
			if got := testenv.Output(t, testenv.Command(t, dir, self(t))); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			must(t, os.Chmod(dir, 0o755))
			if diff := cmp.Diff(before, folder(t, dir)); diff != "" {
				t.Error(diff)
			}
			must(t, genfile.Apply(changes(dir, "b")))
		})
	}
}

func TestKilledWhileWriting(t *testing.T) {
	dir := t.TempDir()
	must(t, genfile.Apply(changes(dir, "a")))
	t.Setenv(faultVariable, "killed")
	for len(folder(t, dir)) == 2 {
		writer := testenv.Command(t, dir, self(t))
		must(t, writer.Start())
		for entries := []os.DirEntry{}; len(entries) < 4; {
			entries, _ = os.ReadDir(dir)
		}
		must(t, writer.Process.Kill())
		_ = writer.Wait()
	}
	for name, content := range folder(t, dir) {
		switch {
		case name == "large" && len(content) != 1<<20, name == "small" && len(content) != 1:
			t.Errorf("%s is half written, with %d bytes", name, len(content))
		case name != "large" && name != "small" && !strings.HasPrefix(name, "."):
			t.Errorf("the go command would see %s", name)
		}
	}
	genfile.Sweep(dir)
	must(t, genfile.Apply(changes(dir, "d")))
	if files := folder(t, dir); len(files) != 2 || files["small"] != "d" {
		t.Errorf("after the next run there are %d files, and small holds %q", len(files), files["small"])
	}
}

func TestModeIsKept(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "small"), nil, 0o400))
	must(t, genfile.Apply(changes(dir, "a")))
	info, err := os.Stat(filepath.Join(dir, "small"))
	must(t, err)
	if info.Mode() != 0o400 {
		t.Errorf("mode is %s", info.Mode())
	}
}

func self(t *testing.T) string {
	path, err := os.Executable()
	must(t, err)
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
