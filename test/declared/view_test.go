package declared

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/runtime/declared"
)

// viewTool declares an HTTP tool whose backend, a newEcho, replies with its argument.
func viewTool(name, keys string) string {
	return tool(name, "method = 'GET'\npath = '/'\n"+keys, `name = "reply"`)
}

func newEcho(t *testing.T) *mock {
	return newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) { fmt.Fprint(w, r.URL.Query().Get("reply")) })
}

func TestSelectAndBudget(t *testing.T) {
	m := newEcho(t)
	s := serve(t, m.backend("")+
		viewTool("select", `select = ["id", "user.login", "a.b.c"]`)+
		viewTool("paged", readOnly+`budget = 90`)+
		viewTool("both", "select = 'items.id, next'\nbudget = '1 B'"), declared.Options{})
	long := `"` + strings.Repeat("x", 40) + `"`
	for _, c := range []struct{ tool, reply, more, want string }{
		{"select", `[{"id":1,"x":2,"user":{"login":"a","id":3}},{"user":null},7]`,
			"", `[{"id":1,"user":{"login":"a"}},{"user":null},7]`},
		{"select", `{"a.b":[{"c":1,"d":2}],"a":{"b.c":3,"b":{"c":[4]}},"ids":5}`, "", `{"a.b":[{"c":1}],"a":{"b.c":3,"b":{"c":[4]}}}`},
		{"select", `plain text`, "", `plain text`},
		{"paged", `[1,2]`, "", `{"result":[1,2]}`},
		{"paged", `[1,2]`, `,"result_offset":1`, `{"result":[2]}`},
		{"paged", `[1,2]`, `,"result_offset":9`, `{"result":[]}`},
		{"paged", `[1,2,` + long + `,` + long + `]`, "",
			`{"result":[1,2],"result_truncated":{"returned":2,"total":4,"next_offset":2}}`},
		{"paged", `{"tags":[1],"rows":[` + long + `,` + long + `],"n":2}`, "",
			`{"tags":[1],"rows":[` + long + `],"n":2,"result_truncated":{"returned":1,"total":2,"next_offset":1}}`},
		{"paged", `{"name":"no list"}`, "", `{"name":"no list"}`},
		{"both", `{"items":[{"id":1,"x":2},{"id":3}],"x":4,"next":"b"}`, "",
			`{"items":[{"id":1}],"next":"b","result_truncated":{"returned":1,"total":2}}`},
	} {
		s.want(t, c.tool, `{"reply":`+jsontree.Quote(c.reply)+c.more+`}`, c.want)
	}
	for _, sent := range m.take() {
		if strings.Contains(fmt.Sprint(sent), "result_offset") {
			t.Errorf("the backend was sent result_offset: %v", sent)
		}
	}
	s.fails(t, "paged", `{"result_offset":-1}`, "$.result_offset: expected at least 0")
	s.fails(t, "paged", `{"reply":"{\"a\":[],\"result_truncated\":1}"}`, "leave it out with select")
}

// The rows take more than the server's limit on text, at which a SQL tool without a budget stops reading.
func TestPagingThroughRows(t *testing.T) {
	const statement = `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 899) SELECT i, hex(zeroblob(200)) AS pad FROM n`
	s := serve(t, "[database]\ntype = 'sqlite'\n"+tool("t", readOnly+"budget = '150KB'\nsql = '"+statement+"'"),
		declared.Options{Database: ":memory:"})
	count := 0
	for next := jsontree.NewInt(0); next != nil; {
		r := s.call(t, "t", `{"result_offset":`+next.String()+`}`)
		if r.failed || r.notice != "" || len(r.text) > 150_000 {
			t.Fatalf("got %d bytes: %.100s %s", len(r.text), r.text, r.notice)
		}
		page := jsontree.MustParse(r.text)
		for _, row := range page.Get("result").Items() {
			if i, _ := row.Get("i").Int(); i != count {
				t.Fatalf("got row %d, want %d", i, count)
			}
			count++
		}
		next = page.Get("result_truncated").Get("next_offset")
	}
	if count != 900 {
		t.Errorf("got %d rows", count)
	}
}
