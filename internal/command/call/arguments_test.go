package call

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

const testSchema = `{"type":"object","properties":{
	"name": {"type":"string","description":"Who.\nIn full.","pattern":"^(?!x)"},
	"count": {"type":"integer","maximum":20500000000000000007,"default":1},
	"on": {"type":"boolean"},
	"mode": {"enum":["fast","slow"]},
	"when": {"type":"string","format":"date-time"},
	"limit": {"anyOf":[{"type":"number"},{"type":"null"}]},
	"tags": {"type":"array","items":{"type":"string"}},
	"ids": {"type":"array","items":{"type":"integer"}},
	"node": {"$ref":"#/$defs/Node"},
	"labels": {"type":"object","additionalProperties":{"type":"integer"}},
	"node.x": {"type":"string"},
	"free": {}
},"$defs":{"Node":{"type":"object","properties":{
	"size": {"type":"integer"}, "next": {"$ref":"#/$defs/Node"}
},"required":["size"]}}}`

func parseAndCheck(t *testing.T, stdin string, args ...string) (string, error) {
	words, err := readWords(t.Context(), args, strings.NewReader(stdin))
	if err != nil {
		return "", err
	}
	in := newInput(jsontree.MustParse(testSchema))
	arguments, err := in.parse(words)
	if err != nil {
		return "", err
	}
	return arguments.String(), in.check(arguments)
}

func TestValuesAreReadByTheSchema(t *testing.T) {
	for line, want := range map[string]string{
		``:                             `{}`,
		`name=007 on=true mode=fast`:   `{"name":"007","on":true,"mode":"fast"}`,
		`name=true`:                    `{"name":"true"}`,
		`name=[a=b`:                    `{"name":"[a=b"}`,
		`name="q"`:                     `{"name":"\"q\""}`,
		`name=`:                        `{"name":""}`,
		`count=20500000000000000007`:   `{"count":20500000000000000007}`,
		`limit=null`:                   `{"limit":null}`,
		`limit=1.50`:                   `{"limit":1.50}`,
		`tags=a,b tags=1 tags=["c"]`:   `{"tags":["a,b","1","c"]}`,
		`tags=[]`:                      `{"tags":[]}`,
		`ids=1,2 ids=3`:                `{"ids":[1,2,3]}`,
		`node.size=1 node.next.size=2`: `{"node":{"size":1,"next":{"size":2}}}`,
		`node={"size":1} node.x=1`:     `{"node":{"size":1},"node.x":"1"}`,
		`labels.a.b=1`:                 `{"labels":{"a.b":1}}`,
		`free={"a":1}`:                 `{"free":{"a":1}}`,
		`free=word`:                    `{"free":"word"}`,
		`{"count":2}`:                  `{"count":2}`,
		`-`:                            `{"on":false}`,
	} {
		got, err := parseAndCheck(t, "\uFEFF{\"on\": false}\r\n", strings.Fields(line)...)
		if got != want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", line, got, err, want)
		}
	}
}

func TestBadArguments(t *testing.T) {
	for line, want := range map[string]string{
		`nmae=a`:                     `unknown argument "nmae"; did you mean name?`,
		`{"node":{"szie":1}}`:        `unknown argument "node.szie"; did you mean size?`,
		`count=many on=maybe`:        "count: got string, want integer\non: got string, want boolean",
		`count=20500000000000000008`: `count: the maximum is 20500000000000000007`,
		`mode=quick`:                 `mode: value must be one of 'fast', 'slow'`,
		`when=today`:                 `when: 'today' is not valid date-time`,
		`limit=x`:                    `limit: got string, want number; or limit: got string, want null`,
		`ids=1,x`:                    `ids.1: got string, want integer`,
		`node={}`:                    `node: missing property 'size'`,
		`node={size:1}`:              `node: invalid JSON`,
		`on=true on=false`:           `on: is given twice`,
		`node=1 node.size=1`:         `node.size: node is already set`,
		"name=caf\xe9":               `"name=caf\xe9" is not UTF-8`,
		`=1`:                         `write key=value`,
		`{count:1}`:                  `the arguments are invalid JSON`,
		`{} on=true`:                 `must be the only argument`,
		`-`:                          `must be a JSON object, not array`,
	} {
		_, err := parseAndCheck(t, "[]", strings.Fields(line)...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestToolHelp(t *testing.T) {
	got := formatTool(jsontree.MustParse(`{"name":"t","description":"Does it.","inputSchema":`+testSchema+`}`), false)
	want := `t
  Does it.

Parameters:
  name (string, pattern ^(?!x))
      Who.
      In full.
  count (integer, default 1, maximum 20500000000000000007)
  on (boolean)
  mode (string, one of fast | slow)
  when (string, format date-time)
  limit (number or null)
  tags (array of string)
  ids (array of integer)
  node (object)
  node.size (integer, required)
  node.next (object)
  labels (object)
  node.x (string)
  free (any JSON)
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFormatResult(t *testing.T) {
	const structured = "{\n  \"a\": 1\n}\n"
	for result, want := range map[string]string{
		`{"content":[{"type":"text","text":"{\"a\":1}"}],"structuredContent":{"a":1}}`: structured,
		`{"content":[{"type":"text","text":"Found."}],"structuredContent":{"a":1}}`:    "Found.\n" + structured,
		`{"content":[{"type":"text","text":"5"}],"structuredContent":{"result":5}}`:    "5\n",

		`{"content":[{"type":"audio","mimeType":"audio/wav","data":"AAAAAA=="}]}`:  "[audio, audio/wav, 4 bytes]\n",
		`{"content":[{"type":"resource","resource":{"uri":"a:b","blob":"AAAA"}}]}`: "[resource, a:b, 3 bytes]\n",
		`{"content":[{"type":"resource","resource":{"uri":"a:b","text":"hi"}}]}`:   "[resource, a:b]\nhi\n",
		`{"content":[{"type":"resource_link","uri":"a:b","name":"b"}]}`:            "[resource_link, a:b]\n",
	} {
		if got := formatResult(jsontree.MustParse(result), false); got != want {
			t.Errorf("%s: got %q, want %q", result, got, want)
		}
	}
}
