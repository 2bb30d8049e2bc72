package projection

import (
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsontree"
)

func TestPortableLeavesAnOrdinarySchemaAlone(t *testing.T) {
	const schema = `{"type":"object","properties":{
		"mode":{"type":"string","enum":["a","b"],"description":"How."},
		"n":{"type":"integer","minimum":1,"maximum":600,"default":100},
		"ratio":{"type":"number","exclusiveMinimum":0},
		"url":{"type":"string","format":"uri","pattern":"^https:","x-mcp-header":"Url"},
		"tags":{"type":"object","additionalProperties":{"type":"string"}},
		"kids":{"type":"array","items":{"$ref":"#/$defs/Tree"}}},
		"required":["mode"],"additionalProperties":false,
		"$defs":{"Tree":{"type":"object","properties":{"kids":{"type":"array","items":{"$ref":"#/$defs/Tree"}}}}}}`
	exact := jsontree.MustParse(schema)
	for _, profile := range []string{Exact, Draft07, Portable} {
		got, err := Project(profile, exact, exact)
		if err != nil || got.Input.String() != exact.String() || got.Output.String() != exact.String() {
			t.Errorf("%s gives %+v, %v", profile, got, err)
		}
	}
}
