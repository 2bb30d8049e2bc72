package openapi

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

func TestJSONIsNotReadAsYAML(t *testing.T) {
	for _, document := range []string{
		"{\"a\u0085b\":\"c \u0085 d\",\"e\u2028f\":\"g \u2028 h \u2029 i\"}",
		"{\"a\":\"\x7f\u0092\ufeff\uffff\"}",
		"{\"a\"\n:\n\t[true,false,null,\"null\",1e400,-0,9007199254740993,{},[]]}",
		`{"<<":{"a":1},"b":"\/\ud83d\ude00"}`,
	} {
		got, err := parse("api.json", []byte(document), map[*jsontree.Value]diag.Position{})
		if want := jsontree.MustParse(document); err != nil || got.String() != want.String() {
			t.Errorf("%.80q: got %.80q, %v", document, got, err)
		}
	}
}

func TestUnicodeLineBreaksInJSONStayText(t *testing.T) {
	const text = "a \u0085 b \u2028 c"
	o := importText(t, `{"openapi":"3.1.0","servers":[{"url":"https://shop.example"}],"paths":{"/a":{"get":{
		"description":"`+text+`","parameters":[{"name":"p","in":"query","schema":{"type":"string","enum":["`+text+`"]}}]}}}}`)
	if o.err != nil {
		t.Fatal(o.messages)
	}
	description, value := o.loaded.Router.Tools[0].Description, o.loaded.Spec.Tools[0].Params[0].Type.Enum[0]
	if description != text || value != text {
		t.Errorf("got the description %q and the value %q", description, value)
	}
}

func TestPositionsInJSON(t *testing.T) {
	for document, want := range map[string]string{
		"{\"é\u2028\": [1, {}],\r\n  \"é\": 1, \"é\" : 2}":  `api.json:2:11: the key "é" is also on line 2`,
		strings.Repeat("[", 300) + strings.Repeat("]", 300): "api.json:1:202: values are nested more than 200 deep",
	} {
		_, err := parse("api.json", []byte(document), map[*jsontree.Value]diag.Position{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
