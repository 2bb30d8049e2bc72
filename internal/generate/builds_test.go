package generate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/generate"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// A build tag stands in for another system, whose standard library would have to be compiled.
func TestCodeCompilesInEveryBuild(t *testing.T) {
	dir := testenv.Module(t, map[string]string{
		"this.go": `//go:build !other

package tools

import "time"

type handle = int
type month = time.Month

const slots = 4
`,
		"other.go": `//go:build other

package tools

import "time"

type handle = int32
type month = time.Month

const slots = 8
`,
		"tools.go": `package tools

import (
	"crypto/sha256"
	word "math/bits"
	"unsafe"
)

const twice = 2 * slots

const steady = 3

type indirect = handle
type table = [slots]int

type Aliased struct {
	own    indirect
	rows   table
	Single handle
	//mcp:schema items.minimum=1
	Many []handle
	//mcp:enum
	When month
}

type Counted struct{ N int; _ [twice]int }
type Padded struct{ N int; _ [64 - unsafe.Sizeof(uintptr(0))]byte }
type Worded struct{ N int; _ [word.UintSize]byte }
type Steady struct{ N int; _ [steady * sha256.Size]byte }

type Args struct {
	A Aliased
	C Counted
	P Padded
	W Worded
	S Steady
}

// Returns its arguments.
//
//mcp:tool
func Echo(args Args) Args { return args }
`,
	})
	outputs, diagnostics, err := generate.Plan(t.Context(), dir, ".")
	if err != nil || len(diagnostics) > 0 {
		t.Fatal(err, diagnostics)
	}
	if _, failures := generate.Write(outputs); len(failures) > 0 {
		t.Fatal(failures)
	}
	testenv.Go(t, dir, "build", ".")
	testenv.Go(t, dir, "build", "-tags=other", ".")

	code := testenv.Read(t, filepath.Join(dir, "tools_mcp.gen.go"))
	for name, want := range map[string]bool{"Aliased": true, "Steady": true, "Counted": false, "Padded": false, "Worded": false} {
		if got := strings.Contains(code, "mcpRegenerateFor"+name); got != want {
			t.Errorf("%s is guarded: %t, want %t", name, got, want)
		}
	}
}
