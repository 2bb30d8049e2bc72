package client

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

func TestGeneratedClient(t *testing.T) {
	t.Parallel()
	module := testenv.Module(t, map[string]string{
		"tools/tools.go":      testenv.Read(t, "testdata/tools.go"),
		"tools/tools_test.go": testenv.Read(t, "testdata/tools_test.go"),
	})
	if diagnostics := rig.Generate(t, module, "./tools").Sorted(module); len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	testenv.Go(t, module, "vet", "./tools")
	program := filepath.Join(module, "tools.exe")
	testenv.Go(t, module, "test", "-c", "-ldflags=-s -w", "-o", program, "./tools")
	// The setting makes the SDK read numbers as float64, as its v1.8 does.
	for setting, tests := range map[string]string{"": ".", "structuredcontentfloat64=1": "TestTypes|TestLongResults"} {
		cmd := testenv.Command(t, module, program, "-test.run", tests)
		cmd.Env = append(cmd.Environ(), "MCPGODEBUG="+setting)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("MCPGODEBUG=%s: %v\n%s", setting, err, output)
		}
	}
}

func TestDiagnostics(t *testing.T) {
	t.Parallel()
	const tool = "\n// Does nothing.\n//\n//mcp:tool"
	cases := map[string]struct{ source, want, method string }{
		"taken": {
			source: "type MCPClient int\n" + tool + "\nfunc Get() {}",
			want:   "taken/tools.go:4:6: MCPClient is a name that mcpgen generates for //mcp:package client; rename yours",
		},
		"twice": {
			source: "type A int\n" + tool + " name=a\nfunc (A) Get() {}\n" + tool + "\nfunc Get() {}\n" + tool + "\nfunc AGet() {}",
			want:   "this tool and the one at tools.go:8:1 would both be the client's method AGet; rename one function",
		},
		"empty": {
			source: "// Says nothing.\n//\n//mcp:prompt\nfunc Hello() string { return \"\" }",
			want:   "warning: no Go function of this package is a tool, so the client has no methods; remove client",
		},
		"result": {
			source: "type ID int\n\nfunc (ID) MarshalText() ([]byte, error) { return nil, nil }\n" + tool + "\nfunc Get() []ID { return nil }",
			want: "warning: the client cannot decode ID, so its method Get returns a *runtime.Result; " +
				"give it encode= and decode= on a line //mcp:type ID",
			method: "Get(ctx context.Context) (result *runtime.Result, err error)",
		},
		"argument": {
			source: "type ID int\n\nfunc (*ID) UnmarshalText([]byte) error { return nil }\n" + tool + "\nfunc Put(id ID) {}",
			want:   "warning: the client cannot encode ID, so its method Put takes the arguments as JSON",
			method: "Put(ctx context.Context, args json.RawMessage) error",
		},
		"untagged": {
			source: "//mcp:union\ntype U interface{ u() }\ntype A struct{ X int }\ntype B struct{ Y int }\n\n" +
				"func (A) u() {}\nfunc (B) u() {}\n" + tool + "\nfunc Get() U { return A{} }",
			want:   "the client cannot decode U, so its method Get returns a *runtime.Result; add discriminator=KEY to its //mcp:union",
			method: "Get(ctx context.Context) (result *runtime.Result, err error)",
		},
	}
	module := testenv.Module(t, nil)
	for name, c := range cases {
		testenv.Write(t, module, map[string]string{name + "/tools.go": "//mcp:package client\npackage tools\n\n" + c.source + "\n"})
	}
	usable := []string{"./empty", "./result", "./argument", "./untagged"}
	got := rig.Generate(t, module, "./taken", "./twice").Sorted(module).String() + rig.Generate(t,
		module, usable...).Sorted(module).String()
	testenv.Go(t, module, append([]string{"build"}, usable...)...)
	for name, c := range cases {
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: want %s, got:\n%s", name, c.want, got)
		}
		if c.method != "" && !strings.Contains(testenv.Read(t, module+"/"+name+"/tools_mcp.gen.go"), c.method) {
			t.Errorf("%s: the client has no method %s", name, c.method)
		}
	}
}
