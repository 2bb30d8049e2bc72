package declared

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

func TestPlaceholdersAreAbsent(t *testing.T) {
	s := serve(t, newMock(t, nil).backend("")+scriptTool("return args",
		`name = "limit", type = "integer", default = 5`,
		`name = "tags", type = "array"`,
		`name = "filter", type = "object"`,
		`name = "mode", enum = ["fast", "full"]`,
		`name = "day", format = "date"`,
		`name = "note"`), declared.Options{})
	s.want(t, "t", `{"limit":"","tags":"","filter":"","mode":"","day":"","note":""}`, `{"limit":5,"note":""}`)
	s.want(t, "t", `{"limit":"null","filter":"null","note":"null"}`, `{"limit":5,"note":"null"}`)
	s.want(t, "t", `{"note":7}`, `{"limit":5,"note":"7"}`)
}

func TestArgumentsStopAtTheMemoryLimit(t *testing.T) {
	m := newMock(t, nil)
	router := serve(t, m.backend("")+httpTool("POST", "/a",
		`name = "few", type = "array", max_items = 10`,
		`name = "list", type = "array"`,
		`name = "object", type = "object"`,
		withSchema("checked", `{"type":"object","required":["a"]}`)), declared.Options{}).router
	s := serveRouter(t, runtime.Options{MaxDecodedBytes: 1 << 20}, router)
	items := "[" + strings.Repeat("{},", 50_000) + "{}]"
	s.fails(t, "t", `{"few":`+items+`}`, "$.few: expected at most 10 items, got 50001")
	for _, args := range []string{
		`{"list":` + items + `}`,
		`{"list":[` + items + `]}`,
		`{"object":{"a":` + items + `}}`,
		`{"checked":{"a":{"b":` + items + `}}}`,
		`{"checked":` + toJSON(`{"a":{"b":`+items+`}}`) + `}`,
	} {
		s.fails(t, "t", args, "limit of 1048576 bytes of memory")
	}
	m.want(t)
	s.want(t, "t", `{"list":[[1,[]],null],"checked":{"a":1}}`, "null")
	m.want(t, `POST /v1/a {"list":[[1,[]],null],"checked":{"a":1}}`)
}
