package openapi

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/draft"
	"github.com/mcpgen/mcpgen/internal/command/serveconfig"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/projection"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const shop = "testdata/shop/api.yaml"

// outcome is what an import wrote and said.
type outcome struct {
	loaded *serveconfig.Config
	// messages holds the warnings, and then the error.
	config, messages string
	err              error
}

func importFile(t testing.TB, path string, filter Filter) (o outcome) {
	config := &draft.Config{Path: filepath.Join(t.TempDir(), "shop.toml")}
	o.err = Import(path, filter, config)
	if o.err == nil {
		o.loaded, o.err = config.Save()
	}
	o.messages = slices.Concat(config.Skipped, config.Warnings).Sorted("").String()
	if o.err != nil {
		o.messages += o.err.Error()
	}
	o.messages = filepath.ToSlash(o.messages)
	written, err := os.ReadFile(config.Path)
	if (err == nil) != (o.err == nil) {
		t.Fatalf("the import gave %v, and reading its config gave %v", o.err, err)
	}
	o.config = string(written)
	return o
}

func writeFile(t testing.TB, path, content string) string {
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func importText(t testing.TB, document string) outcome {
	return importFile(t, writeFile(t, filepath.Join(t.TempDir(), "api.yaml"), document), Filter{})
}

func (o outcome) toolNames() string {
	var names []string
	for _, tool := range o.loaded.Spec.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func TestShop(t *testing.T) {
	o := importFile(t, shop, Filter{})
	for path, got := range map[string]string{"testdata/shop.toml": o.config, "testdata/shop.txt": o.messages} {
		if *update {
			writeFile(t, path, got)
		}
		if want, _ := os.ReadFile(path); got != string(want) {
			t.Errorf("%s differs; run with -update and read the diff. Got:\n%s", path, got)
		}
	}
}

func TestFilter(t *testing.T) {
	for want, filter := range map[string]Filter{
		"list_orders send_sms":              {Only: []string{"send_sms", "listOrders"}},
		"list_orders create_order":          {Tags: []string{"sales orders"}},
		"list_orders create_order send_sms": {Tags: []string{"sales_orders"}, Only: []string{"SendSMS"}},
	} {
		if o := importFile(t, shop, filter); o.err != nil || o.toolNames() != want {
			t.Errorf("%v: want %s, got %s\n%s", filter, want, o.messages, o.config)
		}
	}
	// An operation with other credentials gets a config of its own, as its warning advises.
	o := importFile(t, shop, Filter{Only: []string{"delete_orders_order_id"}})
	if !strings.Contains(o.config, `password = "${SHOP_PASSWORD}"`) {
		t.Errorf("got %s\n%s", o.messages, o.config)
	}
	o = importFile(t, shop, Filter{Only: []string{"listOrders", "creatOrder"}, Tags: []string{"Mesages"}})
	if o.err == nil || !strings.Contains(o.messages, "did you mean createOrder?") || !strings.Contains(o.messages, "mean Messages?") {
		t.Errorf("got %s", o.messages)
	}
}

const head = "openapi: 3.1.0\nservers: [{url: 'https://shop.example'}]\n"

// withBody returns a document whose only operation has a body with this schema, on line 4.
func withBody(schema string) string {
	return head + "paths: {/a: {post: {requestBody: {content: {application/json: {schema:\n  " + schema + "}}}}}}\n"
}

func aliasBomb() string {
	document := head + "x-0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]\n"
	for i := 1; i < 12; i++ {
		document += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	return document
}

var badDocuments = []struct{ name, document, want string }{
	{"empty", " \n", "api.yaml: the file is empty"},
	{"Swagger", "info: {}\nswagger: '2.0'\n", "api.yaml:2:10: this is a Swagger 2.0 document; convert"},
	{"another format", `{"tools": []}`, "api.yaml:1:1: this is not an OpenAPI document"},
	{"a web page", "<html>Not found</html>", "api.yaml: the file holds no JSON or YAML object"},
	{"a later version", "openapi: 4.0.0", "api.yaml:1:10: OpenAPI 4.0.0 is not supported"},
	{"cut-off JSON", "{\"openapi\": \"3.1.0\",\n \"paths\": {", "api.yaml:2:12: invalid JSON: the JSON ends too soon"},
	{"broken YAML", head + "paths:\n\t/a: {}",
		`api.yaml:4:1: invalid YAML: found character that cannot start any token, in the line "\t/a`},
	{"a quoted boolean", head + "paths: {/a: {get: {parameters: [{name: a, in: query, required: 'true'}]}}}",
		`"required" must be of type boolean`},
	{"a repeated key", head + "paths:\n  /a: {}\n  /a: {}", `api.yaml:5:3: the key "/a" is also on line 4`},
	{"no operations", head, "the document has no operations"},
	{"paths as a list", head + "paths: []", `api.yaml:3:8: "paths" must be of type object, not array`},
	{"parameters as a map", head + "paths: {/a: {get: {parameters: {}}}}",
		`api.yaml:3:32: warning: skipped GET /a: "parameters" must`},
	{"a nameless parameter", head + "paths: {/a: {get: {parameters: [{in: query}]}}}",
		`3:33: warning: skipped GET /a: a parameter needs`},
	{"a dangling path item", head + "paths: {/a: {$ref: '#/x'}}",
		`api.yaml:3:20: warning: skipped the path /a: the reference "#/x" is dangling`},
	{"a dangling schema", withBody("{$ref: '#/components/schemas/A'}"),
		`api.yaml:4:10: warning: skipped POST /a: the reference "#/components/schemas/A" is dangling`},
	{"a missing file", withBody("{$ref: gone.yaml}"), "gone.yaml does not exist"},
	{"a URL", withBody("{$ref: 'https://shop.example/a.yaml'}"), "mcpserve fetches nothing"},
	{"a cycle of path items", head + "paths: {/a: {$ref: '#/paths/~1a'}}", "this reference leads back to itself"},
	{"an invalid schema", withBody("{type: strnig}"), "api.yaml:3:20: warning: skipped POST /a"},
	{"an alias inside itself", head + "paths: &p {/a: *p}", "an alias contains itself"},
	{"a merge inside itself", head + "paths: &p {/a: {<<: *p}}", "an alias contains itself"},
	{"an alias bomb", aliasBomb(), "the YAML aliases expand to more than"},
	{"a misspelt method", head + "paths: {/a: {gett: {}}}", "a tool cannot use the method GETT"},
	{"allOf as a map", withBody("{allOf: {type: string}}"), `4:11: warning: skipped POST /a: "allOf" must be of type array`},
	{"a deep schema", withBody(strings.Repeat("{items: ", 101) + "{}" + strings.Repeat("}", 101)), "more than 100 deep"},
	{"TRACE", head + "paths: {/a: {trace: {}}}", "a tool cannot use the method TRACE"},
	{"a path that leaves the base URL", head + "paths: {/../admin: {get: {}}}",
		`skipped GET /../admin: the path cannot have the segment ".."`},
	{"an undeclared scheme", head + "paths: {/a: {get: {security: [{key: []}]}}}", `the security scheme "key" is not under`},
}

func TestBadDocuments(t *testing.T) {
	for _, c := range badDocuments {
		t.Run(c.name, func(t *testing.T) {
			if o := importText(t, c.document); o.err == nil || !strings.Contains(o.messages, c.want) {
				t.Errorf("got %s\n%s\nwant %s", o.messages, o.config, c.want)
			}
		})
	}
}

func TestReferencesStayInTheFolder(t *testing.T) {
	outer := t.TempDir()
	private := writeFile(t, filepath.Join(outer, "private.yaml"), "description: not for the model")
	dir := filepath.Join(outer, "api")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	refs := []string{"../private.yaml", "%2e%2e/private.yaml", filepath.ToSlash(private)}
	if os.Symlink(private, filepath.Join(dir, "link.yaml")) == nil { // Windows may not allow it
		refs = append(refs, "link.yaml")
	}
	for _, ref := range refs {
		o := importFile(t, writeFile(t, filepath.Join(dir, "api.yaml"), withBody("{$ref: '"+ref+"'}")), Filter{})
		if o.err == nil || !strings.Contains(o.messages, "api.yaml:4:10") {
			t.Errorf("%s: got %s\n%s", ref, o.messages, o.config)
		}
	}
}

// Inlined, each of these 40 schemas would double the size of the one before it.
func TestSharedSchemasAreWrittenOnce(t *testing.T) {
	document := withBody("{$ref: '#/S0'}") + "S40: {type: string}\n"
	for i := range 40 {
		document += fmt.Sprintf("S%d: {type: array, prefixItems: [{$ref: '#/S%d'}, {$ref: '#/S%[2]d'}]}\n", i, i+1)
	}
	if o := importText(t, document); o.err != nil || len(o.config) > 10<<10 {
		t.Errorf("got %d bytes: %s", len(o.config), o.messages)
	}
}

func TestCyclicSchemasEnd(t *testing.T) {
	for definitions, want := range map[string]string{
		"A: {allOf: [{$ref: '#/B'}]}\nB: {$ref: '#/A'}":                                             `schema = "{}"`,
		"A: {oneOf: [{$ref: '#/B'}, {type: string}]}\nB: {allOf: [{$ref: '#/A'}, {required: [b]}]}": `{"anyOf":[{"required":["b"]},{"type":"string"}]}`,
		"A: {type: array, items: {$ref: '#/A'}}":                                                    `"$defs":{"A":{"type":"array","items":{"$ref":"#/$defs/A"}}}`,
	} {
		if o := importText(t, withBody("{$ref: '#/A'}")+definitions); !strings.Contains(o.config, want) {
			t.Errorf("got %s\n%s\nwant %s", o.messages, o.config, want)
		}
	}
}

func TestCommonMistakesInSchemas(t *testing.T) {
	for schema, want := range map[string]string{
		"{type: string, minLength: '1', maxLength: 9.0, required: true}": "min_length = 1\nmax_length = 9\n",
		"{type: [number, null], minimum: null, maximum: .5}":             `{"type":["number","null"],"maximum":0.5}`,
		"{type: integer, maximum: 18446744073709551615}":                 `"maximum":18446744073709551615`,
		"{type: string, format: phone-number}":                           "description = \"The format is phone-number.\"\ntype = \"string\"\n",
	} {
		if o := importText(t, withBody("{properties: {a: "+schema+"}}")); !strings.Contains(o.config, want) || o.messages != "" {
			t.Errorf("got %s\n%s\nwant %s", o.messages, o.config, want)
		}
	}
}

func TestAConfigOverTheLimitIsRefused(t *testing.T) {
	document := head + "A: {post: {description: " + strings.Repeat("x", 1<<20) + "}}\npaths:\n"
	for i := range 1000 {
		document += fmt.Sprintf("  /%d: {$ref: '#/A'}\n", i)
	}
	if o := importText(t, document); !errors.Is(o.err, draft.ErrTooLarge) {
		t.Errorf("got %v", o.err)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const document = head + "paths:\n  /a:\n    get:\n      description: |\n        Café.\n        Open.\n"
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(document)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want := importText(t, document)
	for name, saved := range map[string]string{
		"BOM": "\uFEFF" + document, "CRLF": strings.ReplaceAll(document, "\n", "\r\n"), "UTF-16": string(wide),
		"upper case": strings.Replace(document, "get", "GET", 1),
		"JSON": `{"openapi":"3.1.0","servers":[{"url":"https:\/\/shop.example"}],` +
			`"paths":{"/a":{"get":{"description":"Caf\u00e9.\r\nOpen."}}}}`,
	} {
		if got := importText(t, saved); got.err != nil || got.config != want.config {
			t.Errorf("%s: got %s\n%s", name, got.messages, got.config)
		}
	}
}

func TestCredentials(t *testing.T) {
	const schemes = `components: {securitySchemes: {
  bearer: {type: http, scheme: Bearer}, digest: {type: http, scheme: digest},
  query: {type: apiKey, in: query, name: "a key"}, header: {type: apiKey, in: header, name: X-Key},
  cookie: {type: apiKey, in: cookie, name: id}, browser: {type: oauth2, flows: {implicit: {}}},
  machine: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}}}
paths: {/a: {get: {}}}
security: `
	for security, want := range map[string]string{
		"[{digest: []}, {bearer: []}]": `token = "${SHOP_TOKEN}"`,
		"[{browser: [read]}]":          `type = "bearer"`,
		"[{}, {bearer: []}]":           `required = false`,
		"[{cookie: []}]":               `headers = { Cookie = "${SHOP_API_KEY}" }`,
		"[{header: [], query: []}]":    `query_params = { "a key" = "${SHOP_API_KEY_2}" }`,
		"[{bearer: [], header: []}]":   `default_headers = { X-Key = "${SHOP_API_KEY}" }`,
		"[{machine: [write, read]}]": `token_url = "https://shop.example/token"
client_id = "${SHOP_CLIENT_ID}"
client_secret = "${SHOP_CLIENT_SECRET}"
scopes = ["read", "write"]`,
	} {
		if o := importText(t, head+schemes+security); !strings.Contains(o.config, want) {
			t.Errorf("%s: got %s\n%s\nwant %s", security, o.messages, o.config, want)
		}
	}
}

func TestAServerURLCannotNameAVariableOrHoldASecret(t *testing.T) {
	for _, address := range []string{"env:OTHER", "${OTHER}", "https://me:hidden@shop.example", "https://{tenant}.example", "/v1"} {
		o := importText(t, "openapi: 3.1.0\npaths: {/a: {get: {}}}\nservers: [{url: '"+address+"'}]")
		if o.err != nil || o.loaded.Spec.Backend.BaseURL.Env != "SHOP_BASE_URL" || strings.Contains(o.config+o.messages, "hidden") {
			t.Errorf("%s: got %s\n%s", address, o.messages, o.config)
		}
	}
}

// FuzzTextStaysText puts one text wherever a document has a name or a description.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{
		"x\"\n[[tools]]\nname = \"added\"\nscript = \"1\"\n#", "'''\n[backend.auth]\n'''", `"""\`, "it's \"so\"''", "a\\\nb",
		"${HOME}", "a\rb\x00\x7f\x1b[2J", "\u202eabc\U000e0041", "名前", "body", strings.Repeat("long", 40),
		strings.Repeat("x", 3000), "a\r\r\nb",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = "a" + strings.ToValidUTF8(text, "") + "z"
		prose := strings.ReplaceAll(text, "\r\n", "\n")
		const template = `{"openapi":"3.1.0","info":{"title":@,"version":@},"servers":[{"url":"https://shop.example"}],
			"paths":{"/a":{"trace":{"operationId":@},"post":{"operationId":@,"description":@,"tags":[@],
			"parameters":[{"name":@,"in":"query","description":@,"schema":{"type":"string","enum":[@]}}],
			"requestBody":{"content":{"application/json":{"schema":{"properties":{@:{"const":@}}}}}}}}}}`
		o := importText(t, strings.ReplaceAll(template, "@", jsontree.Quote(text)))
		if o.err != nil {
			t.Fatal(o.messages)
		}
		tools := o.loaded.Spec.Tools
		if len(tools) != 1 || len(tools[0].Params) != 2 || o.loaded.Spec.Backend.Auth.Type != "" {
			t.Fatalf("got\n%s", o.config)
		}
		got := []string{o.loaded.Version, o.loaded.Router.Tools[0].Description, tools[0].Params[0].Type.Enum[0]}
		if !slices.Equal(got, []string{prose, prose, text}) || strings.ContainsAny(o.config+o.messages, "\x1b\r\u202e") {
			t.Errorf("got %q from\n%s", got, o.config)
		}
	})
}

// FuzzImport checks that any file gives an error, or a config that loads.
func FuzzImport(f *testing.F) {
	document, err := os.ReadFile(shop)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(document))
	for _, c := range badDocuments {
		if c.name != "an alias bomb" { // it would slow the fuzzer down
			f.Add(c.document)
		}
	}
	f.Add(withBody("{$ref: '#/A'}") + "A: {properties: {a: {$ref: '#/A'}, b: {oneOf: [{type: 'null'}, true]}}, nullable: true}")
	f.Fuzz(func(t *testing.T, document string) {
		o := importText(t, document)
		if o.err != nil {
			return
		}
		copied := writeFile(t, filepath.Join(t.TempDir(), "copy.toml"), o.config)
		if _, problems := serveconfig.Load(copied, projection.Profiles()...); problems.HasErrors() {
			t.Errorf("%s\n%s", problems, o.config)
		}
	})
}
