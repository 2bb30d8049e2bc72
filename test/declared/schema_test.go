package declared

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/declared"
)

const treeSchema = `{"$ref":"#/$defs/Node","$defs":{"Node":{"type":"object","additionalProperties":false,"required":["name"],` +
	`"properties":{"name":{"type":"string","pattern":"^\\S+$"},"at":{"type":"string","format":"date"},` +
	`"children":{"type":"array","items":{"$ref":"#/$defs/Node"}}}}}}`

func withSchema(name, schema string) string {
	return "name = '" + name + "', schema = '" + schema + "'"
}

func TestNullIsSentIfTheSchemaAllowsIt(t *testing.T) {
	m := newMock(t, nil)
	s := serve(t, m.backend("")+httpTool("PATCH", "/a",
		withSchema("note", `{"type":["string","null"]}`), withSchema("n", `{"type":"integer"}`),
		withSchema("q", `{"type":["string","null"]}`)+", in = 'query'"), declared.Options{})
	for _, args := range []string{`{"note":null}`, `{}`, `{"n":null,"q":null}`, `{"n":"5","note":"a"}`} {
		s.want(t, "t", args, `null`)
	}
	m.want(t, `PATCH /v1/a {"note":null}`, "PATCH /v1/a", "PATCH /v1/a", `PATCH /v1/a {"note":"a","n":5}`)
}

func TestSchemasAreEnforced(t *testing.T) {
	const shapes = `{"oneOf":[{"type":"null"},` +
		`{"type":"object","properties":{"kind":{"const":"dot"}}},` +
		`{"type":"object","properties":{"kind":{"const":"box"},"side":{"minimum":1}},"required":["side","unit"]}]}`
	m := newMock(t, nil)
	s := serve(t, m.backend("")+httpTool("POST", "/a", withSchema("tree", treeSchema), withSchema("shape", shapes),
		withSchema("pair", `{"type":"object","dependentRequired":{"a":["b"]}}`))+
		tool("must", "method = 'POST'\npath = '/a'", withSchema("v", `{"type":["string","number"]}`)+", required = true"),
		declared.Options{})
	for args, want := range map[string]string{
		`{"tree":{"name":"a","children":[{"name":"b\u00a0c"}]}}`: "$.tree.children[0].name: ",
		`{"tree":{"name":"a","at":"2030-02-30"}}`:                "$.tree.at: '2030-02-30' is not valid date",
		`{"tree":{"name":"a","age":1}}`:                          "$.tree: additional properties 'age' not allowed",
		`{"tree":{"name":null}}`:                                 "$.tree.name: got null, want string",
		`{"tree":7}`:                                             "$.tree: expected an object",
		`{"shape":{"kind":"box","side":0}}`:                      "$.shape: missing property 'unit'\n$.shape.side: minimum",
		`{"shape":{"kind":"box","side":1e9999}}`:                 "$.shape: has a number with over 400 digits",
		`{"pair":{"a":1}}`:                                       "$.pair: properties 'b' required",
	} {
		s.fails(t, "t", args, want)
	}
	s.fails(t, "must", `{"v":null}`, "$.v: got null")
	m.want(t)

	// The second call is what a host in a strict mode sends for the first.
	s.want(t, "t", `{"tree":{"name":"a","children":[{"name":"b"}]}}`, `null`)
	s.want(t, "t", `{"tree":{"name":"a","at":null,"children":[{"name":"b","at":null,"children":null}]}}`, `null`)
	m.want(t, `POST /v1/a {"tree":{"name":"a","children":[{"name":"b"}]}}`,
		`POST /v1/a {"tree":{"children":[{"name":"b"}],"name":"a"}}`)
}

func TestARecursiveUnionCannotStallTheServer(t *testing.T) {
	const branch = `{"type":"array","items":{"$ref":"#"}}`
	s := serve(t, newMock(t, nil).backend("")+httpTool("POST", "/a", withSchema("v", `{"anyOf":[`+branch+`,`+branch+`]}`)),
		declared.Options{})
	s.fails(t, "t", `{"v":`+strings.Repeat("[", 40)+"1"+strings.Repeat("]", 40)+`}`, "$.v: is too large or too deeply nested")
	s.want(t, "t", `{"v":[[]]}`, `null`)
}

func TestDefinitionsMoveToTheRoot(t *testing.T) {
	const number = `{"$ref":"#/$defs/V","$defs":{"V":{"type":"number"}}}`
	s := serve(t, newMock(t, nil).backend("")+httpTool("POST", "/a",
		withSchema("a", number)+", description = 'A.', default = 1", withSchema("b", number),
		withSchema("c", `{"$ref":"#/$defs/V","$defs":{"V":{"type":"array","items":{"$ref":"#"}}}}`)), declared.Options{})
	const want = `{"type":"object","properties":{"a":{"$ref":"#/$defs/V","description":"A.","default":1},` +
		`"b":{"$ref":"#/$defs/V"},"c":{"$ref":"#/$defs/p2_V"}},"additionalProperties":false,` +
		`"$defs":{"V":{"type":"number"},"p2_V":{"type":"array","items":{"$ref":"#/properties/c"}}}}`
	if got := s.router.Tools[0].InputSchema; got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestSchemasInSQL(t *testing.T) {
	s := serve(t, "database = { type = 'sqlite', file_path = ':memory:' }\n"+
		sqlTool("SELECT 2 IN (:ids) AS found, :note AS note",
			withSchema("ids", `{"type":"array","items":{"type":"integer"},"uniqueItems":true}`),
			withSchema("note", `{"type":["string","null"]}`)+", default = 'none'"), declared.Options{})
	s.want(t, "t", `{"ids":[1,"2"]}`, `[{"found":1,"note":"none"}]`)
	s.want(t, "t", `{"ids":[1],"note":null}`, `[{"found":0,"note":null}]`)
	s.fails(t, "t", `{"ids":[1,1]}`, "$.ids: items at 0 and 1 are equal")
}
