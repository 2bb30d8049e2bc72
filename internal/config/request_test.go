package config

import (
	"strings"
	"testing"
)

// post returns a config with one POST tool, which has more keys and some parameters.
func post(keys string, params ...string) string {
	const backend = "[backend]\nbase_url = 'http://a.invalid'\nauth = {type = 'api_key', headers.X-Access = '${A}'}\n" +
		"http.default_headers = {X-Tenant = '${T}', X-Team = 'store'}\n"
	text := server + backend + "[[tools]]\nname = 'a'\ndescription = 'A.'\nmethod = 'POST'\npath = '/a'\n" + keys + "\n"
	for _, param := range params {
		text += "[[tools.parameters]]\n" + param + "\n"
	}
	return text
}

func TestRequestMessages(t *testing.T) {
	header := func(name string) string { return "name = 'h'\nin = 'header'\nwire_name = '" + name + "'" }
	schema := func(text string) string { return "name = 'v'\nschema = '" + text + "'" }
	formLabel := strings.NewReplacer("X-Team = 'store'", "content-type = 'application/x-www-form-urlencoded'")
	passthrough := strings.NewReplacer("'api_key', headers.X-Access = '${A}'", "'oauth_passthrough'")
	script := server + "[[tools]]\nname = 'a'\ndescription = 'A.'\nscript = '1'\n"
	for _, c := range []struct{ text, want string }{
		{post("", header("X-Team")), ""},
		{post("", header("host")), "13:8: the header \"host\" is set by the HTTP client"},
		{post("", header("Content-Length")), "is set by the HTTP client"},
		{post("", header("Authorization")), "holds a credential"},
		{post("", header("x-access")), "holds a credential"},
		{post("", header("X-Tenant")), "holds a credential"},
		{post("headers.Cookie = '${C}'", header("Cookie")), "holds a credential"},
		{post("", header("a b")), "is not a valid name"},
		{post("", header("X-A"), "name = 'x-a'\nin = 'header'"), `is also sent as "x-a" in the header`},
		{post(`headers.X-A = "a\nb"`), "11:15: the header X-A has a line break"},
		{post("headers.X-Access = '${B}'"), "[backend.auth] sets the header X-Access"},

		{formLabel.Replace(post("", "name = 'v'")), `warning: tool "a" sends JSON, but`},
		{formLabel.Replace(post("", "name = 'v'")), `add body = "form"`},
		{formLabel.Replace(post("body = 'form'", "name = 'v'")), ""},
		{strings.Replace(script, "t = '1'", `t = 'api.post("/a", {})'`, 1) +
			"headers.Content-Type = 'application/x-www-form-urlencoded'",
			`pass {body: "form"}`},
		{post("body = 'xml'"), "use one of json, form"},
		{post("body = 'form'", "name = 'body'\ntype = 'array'"), "must be an object"},
		{post("", "name = 'v'\nin = 'qurey'"), "did you mean query?"},
		{post("", "name = 'v'\nin = 'path'"), "the path has no {v}"},
		{post("", "name = 'v'\nin = 'query'\ntype = 'object'"), "cannot be an object"},
		{post("", "name = 'v'\ntype = 'array'\nexplode = true"), "explode applies only in the query or a form"},
		{post("", "name = 'v'\nencode_slash = true"), "encode_slash applies only in the path"},
		{strings.Replace(post("", "name = 'v'\nin = 'query'"), "'/a'", "'/{v}'", 1), "has another wire_name or in"},
		{script + "parameters = [{name = 'v', in = 'query'}]", "in applies only to a tool with a path"},

		{post("task = 'poll'"), ""},
		{passthrough.Replace(post("task = false")), ""},
		{passthrough.Replace(post("task = 'poll'")), "11:8: a task does not keep its caller's token"},
		{post("timeout = 30"), `such as "30s"`},
		{post("timeout = '0s'"), "a positive duration"},
		{post("scope = 'read write'"), "is not an OAuth scope"},
		{post("scope = 'read, write'"), ""},
		{post("group = 'a,b'"), "group takes one name"},

		{post("", schema(`{"type":"string",}`)), "14:10: schema is not valid JSON"},
		{post("", schema(`true`)), "must be a JSON object"},
		{post("", schema(`{"type":"text"}`)), "not a valid JSON Schema: $.type"},
		{post("", schema(`{"pattern":"(?=a)"}`)), "not a valid JSON Schema: $.pattern"},
		{post("", schema(`{"items":{"$ref":"other.json"}}`)), `schema at #/items: $ref "other.json" is not in this schema`},
		{post("", schema(`{"$id":"a"}`)), "$id cannot be used"},
		{post("", schema(`{"requierd":["a"]}`)), "did you mean required?"},
		{post("", schema(`{"type":"string","nullable":true}`)), `add "null" to type`},
		{post("", schema(`{"type":"string"}`)+"\ndefault = 1"), "the default 1 breaks its own schema"},
		{post("", schema(`{}`)+"\nmax_length = 1"), "max_length cannot be used together with schema"},
		{post("", schema(`{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"string","format":"sid"}`)), ""},
	} {
		_, problems := check(c.text)
		if got := problems.String(); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s\ngave %swant %s", c.text, got, c.want)
		}
	}
}
