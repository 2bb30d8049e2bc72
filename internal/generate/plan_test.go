package generate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/generate"
	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// Plans are tested through the command, in cmd/mcpgen/testdata/script.
func TestUnwritableFolderDoesNotStopOthers(t *testing.T) {
	output := func(dir string) generate.Output {
		return generate.Output{Dir: dir, Changes: []genfile.Change{{Path: filepath.Join(dir, "a_mcp.gen.go"), New: []byte("new")}}}
	}
	dir := t.TempDir()
	written, failures := generate.Write([]generate.Output{output(filepath.Join(dir, "gone")), output(dir)})
	want := filepath.Join("gone", "a_mcp.gen.go") + ": cannot write: "
	if got := failures.Sorted(dir).String(); len(failures) != 1 || !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want one error that starts with %q", got, want)
	}
	if len(written) != 1 || testenv.Read(t, filepath.Join(dir, "a_mcp.gen.go")) != "new" {
		t.Errorf("the second folder was not written: %v", written)
	}
}
