//go:build external && !race

package limits

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

// serveCapped starts a program that may have 1 GiB of memory, and returns its client and its process ID.
func serveCapped(t *testing.T, program string) (client, int) {
	t.Helper()
	cmd := testenv.Command(t, t.TempDir(), "sh", "-c", `ulimit -d 1048576 && exec "$0"`, program)
	cmd.Stderr = t.Output()
	requests, _ := cmd.StdinPipe() // which fails only after Start
	replies, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill := func() { _ = cmd.Process.Kill() }
	t.Cleanup(func() {
		kill()
		_ = cmd.Wait()
	})
	c := client{requests, bufio.NewReader(replies), make([]byte, 64*kib), kill}
	c.send(t, strings.NewReader(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":`+rig.Initialize+"}\n"))
	c.receive(t)
	return c, cmd.Process.Pid
}

// usageOf returns the peak memory, in bytes, and the CPU time of a running process.
func usageOf(t *testing.T, pid int) (peak int, cpu time.Duration) {
	t.Helper()
	_, status, _ := strings.Cut(testenv.Read(t, fmt.Sprintf("/proc/%d/status", pid)), "VmHWM:")
	// User and system time are the 14th and 15th fields, in hundredths of a second.
	times := strings.Fields(testenv.Read(t, fmt.Sprintf("/proc/%d/stat", pid)))[13:15]
	var user, system int
	if _, err := fmt.Sscan(times[0]+" "+times[1]+" "+status, &user, &system, &peak); err != nil {
		t.Fatal(err)
	}
	return peak * kib, time.Duration(user+system) * 10 * time.Millisecond
}

// hugeRequest is 16 MB of items, in place of the %s in around.
type hugeRequest struct {
	tool, around, item string
	refusal            any
	maxPeak            int
}

const megabyte = 1_000_000

func (r hugeRequest) check(t *testing.T, program, nextTool, nextArguments string) {
	t.Run(fmt.Sprintf(r.around, r.item), func(t *testing.T) {
		c, pid := serveCapped(t, program)
		items := strings.Repeat(r.item+",", 16*megabyte/(len(r.item)+1)) + r.item
		wantRefusal(t, c.call(t, r.tool, fmt.Sprintf(r.around, items)), r.refusal)
		peak, cpu := usageOf(t, pid)
		t.Logf("a peak of %d MB, and %v of CPU", peak/megabyte, cpu)
		if peak > r.maxPeak*megabyte || *long && cpu > 2*time.Second {
			t.Errorf("the caps are %d MB and 2s", r.maxPeak)
		}
		wantSuccess(t, c.call(t, nextTool, nextArguments))
	})
}

const wideServer = `package main

import "github.com/mcpgen/mcpgen/runtime"

type Wide struct {
	Name   *string
	buffer [4096]byte
}

//mcp:union discriminator=kind
type Shape interface{ shape() }

func (Wide) shape() {}

//mcp:tuple rest
type Row struct{ Cells []Wide }

type Args struct {
	//mcp:schema optional maxItems=10
	Few []Wide
	//mcp:schema optional
	Many []Wide
	//mcp:schema optional
	Held []struct{ P *Wide }
	//mcp:schema optional
	Shapes []Shape
	//mcp:schema optional
	Maps []map[string]Wide
	Row *Row
}

// Take decodes its arguments.
//
//mcp:tool
func Take(Args) error { return nil }

func main() { runtime.Main(runtime.Options{Name: "wide", Version: "1"}, MCPRouter()) }
`

func TestHugeArgumentsAreRefusedWithinAGibibyte(t *testing.T) {
	module := testenv.Module(t, map[string]string{"main.go": wideServer})
	testenv.Go(t, module, "tool", "mcpgen")
	program := testenv.Build(t, module, ".")
	for _, r := range []hugeRequest{
		{"take", `{"Few":[%s]}`, `{}`, "at most 10 items", 100},
		{"take", `{"Many":[%s]}`, `{}`, maxDecoded, 100},
		{"take", `{"Held":[%s]}`, `{"P":{}}`, maxDecoded, 400},
		{"take", `{"Shapes":[%s]}`, `{"kind":"wide"}`, maxDecoded, 400},
		{"take", `{"Maps":[%s]}`, `{"a":{}}`, maxDecoded, 400},
		{"take", `{"Row":[%s]}`, `{}`, maxDecoded, 400},
	} {
		r.check(t, program, "take", `{"Few":[{}]}`)
	}
}

func TestHugeArgumentsAreRefusedByAStoredServer(t *testing.T) {
	carrier := httptest.NewServer(http.NotFoundHandler())
	defer carrier.Close()
	t.Setenv("CARRIER_URL", carrier.URL)
	t.Setenv("CARRIER_TOKEN", "a token for the mock")
	module := testenv.Module(t, nil)
	if err := os.CopyFS(module, os.DirFS(filepath.Join(testenv.Root(), "test", "frozen", "testdata", "shop"))); err != nil {
		t.Fatal(err)
	}
	program := testenv.Build(t, module, ".")
	for _, r := range []hugeRequest{
		{"quote", `{"box":{"inside":[%s]}}`, `{}`, maxDecoded, 400},
		{"quote", `{"extra":[%s]}`, `{"a":1}`, maxDecoded, 400},
		{"quote", `{"extra":[%s]}`, `[[]]`, maxDecoded, 400},
		{"stock", `{"skus":[%s]}`, `""`, maxDecoded, 400}, // a declared tool
	} {
		r.check(t, program, "stock", `{"skus":["a"]}`)
	}
}
