package directive

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/diag"
)

// read prints what a comment parses to, then its diagnostics.
func read(comment string) string {
	var diags diag.List
	var parts []string
	if d := Parse(comment, diag.Position{Line: 1, Column: 1}, &diags); d != nil {
		parts = append(parts, d.Name)
		for _, arg := range d.Args {
			text := arg.Name()
			for _, part := range arg.Parts {
				text += "<" + part.Text + ">"
			}
			parts = append(parts, text)
		}
	}
	for _, d := range diags {
		parts = append(parts, fmt.Sprintf("!%d %s", d.Column, d.Message))
	}
	return strings.Join(parts, " ")
}

var comments = []struct{ comment, want string }{
	{"//mcp:form", "form"},
	{"//mcp:tool\treadonly\u00a0 openworld=false // why", "tool readonly openworld<false>"},
	{`//mcp:tool title="a \"b\"\u00e9" name=a,b`, `tool title<a "b"é> name<a,b>`},
	{`//mcp:tool alias=a,"b,c" scope=["x", "y"]`, `tool alias<a><b,c> scope<["x", "y"]>`},
	{`//mcp:tool meta={"a": "} x"} readonly`, `tool meta<{"a": "} x"}> readonly`},
	{"//mcp:schema pattern=[a-z]{1,3} items.items.pattern=`\\d \"`", `schema pattern<[a-z]{1,3}> items.items.pattern<\d ">`},
	{`//mcp:schema default="" header`, "schema default<> header"},
	{"//mcp:resource uri={+base}://a?b=c,d", "resource uri<{+base}://a?b=c,d>"},

	{"//mcp:tool readOnlyHint idempotent", `tool idempotent !12 //mcp:tool has no key "readOnlyHint"; did you mean readonly?`},
	{"//mcp:schema min=1", `schema !14 //mcp:schema has no key "min"; did you mean minimum?`},
	{`//mcp:schema description="a b"`, `schema !14 //mcp:schema has no key "description"; write the description as a comment`},
	{"//mcp:prompt timeout=1s", `prompt !14 //mcp:prompt has no key "timeout"; it belongs to //mcp:tool`},
	{"//mcp:form flat", `form !12 //mcp:form has no key "flat"; it takes none`},
	{"//mcp:union by=kind", `union !13 //mcp:union has no key "by"; its keys are discriminator`},
	{"//mcp:tool title=Fetch everything now",
		`tool title<Fetch> !24 "everything" is not a key of //mcp:tool; if it belongs to title, put that value in quotes`},
	{"//mcp:schema items.default=1", `schema !14 default does not apply to elements; write it without "items."`},
	{"//mcp:tool name", "tool !12 name needs a value; write name=TEXT"},
	{"//mcp:tool name = a", `tool !12 name: there is a space before "="; write key=value`},
	{"//mcp:tool name= a", `tool !12 name: there is no value after "="; write key=value, with no space`},
	{"//mcp:tool alias=a, b", "tool !12 alias: the value ends in a comma; write a list with no spaces, and a text in quotes"},
	{"//mcp:tool alias=a,,b", "tool !12 alias takes a list of words, such as a,b, not a,,b"},
	{`//mcp:tool title="a"b`,
		`tool !12 title: the value goes on after "a"; put a space before the next key, or the whole value in quotes`},
	{`//mcp:schema pattern="\d"`, "schema !14 pattern: the value is not a Go string literal; close it on this line, and use `backquotes` around backslashes"},
	{`//mcp:tool title="\xff"`, `tool !12 title: the value is not UTF-8; write characters as they are, or as \uXXXX`},
	{"//mcp:tool title='a'", "tool !12 title: single quotes do not quote; use double quotes or backquotes"},
	{"//mcp:tool title=“a b”", "tool !12 title: curly quotes do not quote; use double quotes or backquotes"},
	{"//mcp:tool readonly,idempotent", `tool !12 //mcp:tool has no key "readonly,idempotent"; put spaces between keys, not commas`},
	{"//mcp:tool title=A,readonly",
		"tool !12 title: the value runs on into the key readonly; put spaces between keys, or the value in quotes"},
	{"//mcp:schema enum=a,b,default=a",
		"schema !14 enum: the value runs on into the key default; put spaces between keys, or the value in quotes"},
	{"//mcp:schema enum=optional,required", "schema enum<optional><required>"},
	{"//mcp:tool readonly=yes timeout=30 output=yaml meta=[]", "tool !12 readonly takes true, false or no value, not yes " +
		"!25 timeout takes a positive duration, such as 30s, not 30 !36 output takes text, structured or json, not yaml !48 meta takes a JSON object, not []"},
	{"//mcp:schema minimum=1e999999999 minItems=-1 json=true",
		"schema !14 minimum takes a number, such as 10 or -0.5, not 1e999999999 " +
			"!34 minItems takes a whole number, 0 or more, not -1 !46 json takes a JSON object, not true"},
	{"//mcp:frobnicate", `!1 "//mcp:frobnicate" is not a directive; the directives are tool, prompt, resource, schema, enum, tuple, union, variant, form, type, config, package`},
}

func TestParse(t *testing.T) {
	for _, c := range comments {
		if got := read(c.comment); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.comment, got, c.want)
		}
	}
	if got := read(`//mcp:tool meta={"a":}`); !strings.HasPrefix(got, "tool !12 meta: the value is not JSON (") {
		t.Errorf("bad JSON: got %s", got)
	}
}

var nearMisses = []string{
	"// mcp:tool", "//mcp:Tool", "// mcp:Tool", "//mcp:tol",
	"//mcp:tools readonly", "// mcp:tol readonly", "//MCP:tool", "// MCP:TOOL",
	"//mcp: tool", "// mcp: tool name=a", "//mcp :tool", "//mcp::tool", "//mpc:tool",
	"//mcpgen:tool", "//mcp.tool", "//mcp tool", "// mcp.tool name=a",
	"///mcp:tool", "//\tmcp:tool", "// +mcp:tool", "// @mcp:tool", "/* mcp:tool */",
	"/*mcp:tool readonly*/", "//mcp:tool,readonly", "//mcp:tool(readonly)",
}

func TestNearMisses(t *testing.T) {
	for _, comment := range nearMisses {
		if got := read(comment); !strings.HasPrefix(got, "!1 ") || !strings.Contains(got, "; write //mcp:tool") {
			t.Errorf("%s: got %q", comment, got)
		}
	}
	for _, prose := range []string{
		"// MCP tool", "// MCP: tools and prompts", "// mcp:tools is the scope",
		"// mcp.Tool is the SDK's type", "// mcp.Tool", "//mcp.Tool{}",
		"// //mcp:tool marks a function", "//\t//mcp:tool readonly", "// Use //mcp:tool here",
		"// cmp: form a diff", "//go:generate mcpgen", "// mcp://host",
	} {
		if got := read(prose); got != "" {
			t.Errorf("%s is prose; got %s", prose, got)
		}
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct{ name, snake, camel string }{
		{"GetHTTPStatus", "get_http_status", "getHttpStatus"},
		{"ID", "id", "id"},
		{"UserIDs", "user_ids", "userIds"},
		{"URLsToFetch", "urls_to_fetch", "urlsToFetch"},
		{"IsDone", "is_done", "isDone"},
		{"APIUsage", "api_usage", "apiUsage"},
		{"SHA256Sum", "sha256_sum", "sha256Sum"},
		{"GetIPv6Addr", "get_ipv6_addr", "getIpv6Addr"},
		{"UUIDv7", "uuidv7", "uuidv7"},
		{"AWSEvents", "aws_events", "awsEvents"},
		{"listV2", "list_v2", "listV2"},
		{"Old_Style", "old_style", "oldStyle"},
		{"ÜberAll", "über_all", "überAll"},
	} {
		if snake, camel := SnakeCase(c.name), CamelCase(c.name); snake != c.snake || camel != c.camel {
			t.Errorf("%s: got %s and %s", c.name, snake, camel)
		}
	}
}

// FuzzParse checks that a line is never dropped in silence, that the quick test
// for files misses nothing, and that diagnostics point into the line.
func FuzzParse(f *testing.F) {
	for _, c := range comments {
		f.Add(c.comment)
	}
	for _, comment := range nearMisses {
		f.Add(comment)
	}
	f.Add(Prefix + Type)
	// The table gives a seed for every key, so one that is added later is fuzzed too.
	values := map[valueKind]string{
		text: "=a", optionalText: "=a", list: "=a.b,c", optionalList: "=a.b,c", number: "=-1.5", count: "=2", size: "=40KiB",
		duration: "=1m30s", object: `={"a":1}`, array: `=[{"a":1}]`, literal: "=1", literals: `=1,"a"`,
	}
	for _, s := range table {
		head := Prefix + s.name
		if s.name == Type {
			head += " example.com/a/v2.T"
		}
		for _, k := range s.keys {
			value := values[k.kind]
			if k.choices != nil {
				value = "=" + k.choices[len(k.choices)-1]
			}
			f.Add(head + " " + k.name + value)
		}
	}
	f.Fuzz(func(t *testing.T, comment string) {
		var diags diag.List
		d := Parse(comment, diag.Position{Line: 1, Column: 1}, &diags)
		noticed := d != nil || len(diags) > 0
		if strings.HasPrefix(comment, Prefix) && !noticed {
			t.Error("ignored")
		}
		if noticed && !Mentioned([]byte("x\n"+comment)) {
			t.Error("not Mentioned")
		}
		if slices.ContainsFunc(diags, func(d diag.Diagnostic) bool { return d.Column < 1 || d.Column > len(comment) }) {
			t.Errorf("out of the line: %v", diags)
		}
		if d != nil {
			Attach([]*Directive{d, d}, OnField|OnFunction|OnPackage|OnType, &diags)
		}
	})
}
