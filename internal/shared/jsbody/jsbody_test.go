package jsbody

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

var (
	invalid = []string{
		"const args = 1", "let a; const {x: [a = 1]} = args", "let a, [...a] = []", "class A {} let A", "let {a, ...a} = {}",
		"let a; { var a }", "var a; let a", "let f; function f() {}", "{ function f() {} let f }", "let i; for (var i;;) {}",
		"for (let i, i;;) {}", "for (const k of []) { var k }", "let k; for (var k in {}) {}",
		"switch (1) { case 1: let a; default: let a }", "try {} catch (e) { let e }", "[].map(x => { const x = 1 })",
		"(a, a) => 1", "function f(a, a = 1) {}", "const a", "for (const i;;) {}", "return {a = 1}", "f({b: {a = 1}})",
		"return {__proto__: 1, '__proto__': 2}", "class A { constructor() {} constructor() {} }", "async function* f() {}",
		"while (1) function f() {}", "return /(/", "`${/[b-a]/}`", "f(/a/gg)",
		"f(/a/x)", "f(/a**/)", "f(/(?<n/u)", "1 = 2", "a() ++ ++",
		"break", "x: x: for (;;) {}", "continue y", "import a from 'b'", "for await (const a of []) { let b, b }",
	}
	valid = []string{
		"var args, a; var a", "let a; { let a }", "function f() {} function f() {} var f", "{ function f() {} } let f",
		"for (let i;;) { let i } let i", "for (const k of []) { const k = 1 }", "try {} catch (e) { var e }",
		"try {} catch { let e }", "let a; function f() { var a } (() => { var a })", "(function f() { let f })",
		"function f(a, a) {}", "let a; ({a = 1} = args); [{a = 2}] = []", "({a = 1}) => a", "for ({a = 1} of []) {}",
		"return {__proto__: 1, ['__proto__']: 2}", "let a; class A { static { var a } static constructor() {} constructor() {} }",
		"if (1) function f() {}", "return [, 1n, 2.5, a?.b, new A, `a${1}`]", "const [, b] = [], {[b]: c} = {}",
		`f(/(?<=a)\k<n>(?<n>[^\]-])\d{2,}\/[^]/gimsy)`, `f(/\p{L}/u)`, `f(/[😀-😎]\u{1F600}/u)`, "f(/{a}]/)",
		"return /a/uu", `return /(?<n>[^\]-])\k<n>\p{L}{2,}?/gu`,
	}
)

func TestAgreesWithGojasCompiler(t *testing.T) {
	for i, script := range slices.Concat(invalid, valid) {
		_, ours := Parse(script)
		_, theirs := goja.Compile("script", head+script+tail, false)
		if want := i >= len(invalid); (ours == nil) != want || (theirs == nil) != want {
			t.Errorf("%s: got %v, and goja gives %v", script, ours, theirs)
		}
	}
}

// FuzzScript checks that no script which goja can run is refused. The reverse does not
// hold: the checker leaves a few mistakes to the compiler, which runs when a server starts.
func FuzzScript(f *testing.F) {
	for _, script := range slices.Concat(invalid, valid) {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		_, err := Parse(script)
		if err == nil {
			return
		}
		if err.Offset < 0 || err.Offset > len(script) {
			t.Fatalf("%v: the offset %d is not in the script", err, err.Offset)
		}
		// goja.Compile would read the file that a source map comment names.
		tree, parseErr := parser.ParseFile(nil, "script", head+script+tail, 0, parser.WithDisableSourceMaps)
		if parseErr != nil || !isOneFunction(tree) {
			return
		}
		// goja does not check a regular expression whose value is not used, though JavaScript does.
		if strings.HasPrefix(err.Message, "Invalid regular expression") && !returnsRegExpAt(tree, err.Offset) {
			return
		}
		if _, theirs := goja.CompileAST(tree, false); theirs == nil {
			t.Errorf("got %v, but goja compiles it", err)
		}
	})
}

func TestErrorsPointAtTheFault(t *testing.T) {
	for script, rest := range map[string]string{
		"const a = 1;\nconst = 2;":          "= 2;",
		"let a = 1;\nlet a = 2;":            "a = 2;",
		"if (args.a) {\n":                   "\n",
		"return 1 }); (async function () {": "",
	} {
		if _, err := Parse(script); err == nil || script[err.Offset:] != rest {
			t.Errorf("%q: got %#v, want an error before %q", script, err, rest)
		}
	}
}

func TestSourceMapsAreNotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "broken.map")
	if err := os.WriteFile(path, []byte("not a source map"), 0o600); err != nil {
		t.Fatal(err)
	}
	script := strings.Join([]string{"return await api.get('/a')", "//# sourceMappingURL=" + filepath.ToSlash(path)}, "\n")
	if _, err := Parse(script); err != nil {
		t.Error(err)
	}
}

// returnsRegExpAt reports whether the script starts by returning the regular expression at offset.
func returnsRegExpAt(tree *ast.Program, offset int) bool {
	body := tree.Body[0].(*ast.ExpressionStatement).Expression.(*ast.FunctionLiteral).Body.List
	if len(body) == 0 {
		return false
	}
	first, ok := body[0].(*ast.ReturnStatement)
	if !ok {
		return false
	}
	literal, ok := first.Argument.(*ast.RegExpLiteral)
	return ok && int(literal.Idx)-1 == len(head)+offset
}
