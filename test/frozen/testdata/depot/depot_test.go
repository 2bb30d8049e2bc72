package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

// carrier is the backend of the declared tools. It answers with what it was sent.
func carrier(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if r.URL.Path == "/vans" {
		fmt.Fprintf(w, `[%s{"id":2}]`, strings.Repeat(`{"id":1,"colour":"red"},`, 19))
		return
	}
	body, _ := io.ReadAll(r.Body)
	fmt.Fprintf(w, `{"url":%q,"body":%q,"key":%q,"version":%q}`,
		r.RequestURI, body, r.Header.Get("Idempotency-Key"), r.Header.Get("X-Version"))
}

func connect(t *testing.T) *mcptest.Client {
	backend := httptest.NewServer(http.HandlerFunc(carrier))
	t.Cleanup(backend.Close)
	t.Setenv("CARRIER_URL", backend.URL)
	router, closer, err := MCPConfigRouter(t.Context(), declared.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { closer.Close() })
	return mcptest.New(t, MCPRouter(), MCPRouterWrite(), MCPRouterForShelves(shelves{}), router)
}

const crateFields = `"sku":"A1","count":2,"zone":"north","carrier":"bike","spot":"3,4","alarm":"WARN","note":"fragile",` +
	`"manual":"https://example.com/a1","packed":"2030-01-02T03:04:05Z","tags":["a"]`

func TestAnswers(t *testing.T) {
	client := connect(t)
	for _, c := range []struct{ tool, arguments, want string }{
		{"depot_store", `{"pin":"1234",` + crateFields + `}`, `{"id":7,` + crateFields + `}`},
		{"depot_labels", `{"shelf_id":1,"extra":["B2"]}`, `{"labels":["A1","B2"],"next_shelf":2}`},
		{"depot_pallets", `{}`, `{"result":[{"number":0,"owner":{"login":"ops"}},{"number":1,"owner":{"login":"ops"}}],` +
			`"result_truncated":{"returned":2,"total":9,"next_offset":2}}`},
		{"depot_pallets", `{"fields":["title"],"result_offset":8}`, `{"result":[{"title":"Pallet"}]}`},
		{"depot_jobs", `{}`, `["sweep"]`},
		{"gate", `{}`, "open"},
		{"depot_greet", `{"name":"guest"}`, `{"name":"depot_greet guest"}`},
		{"depot_ring", `{}`, "Ding."},
		{"depot_sweep", `{}`, "swept"},
		{"book", `{"route":"a/b","stops":["x","y"],"dry_run":true,"key":"k"}`,
			`{"url":"/routes/a%2Fb?dry_run=true","body":"stops=x&stops=y","key":"k","version":"2"}`},
		{"amend", `{"note":null}`, `{"body":"{\"note\":null}"}`},
		{"amend", `{}`, `{"body":"{}"}`},
		{"vans", `{"result_offset":18}`, `{"result":[{"id":1},{"id":2}]}`},
		{"notify", `{}`, `["to=a&to=b","k",""]`},
	} {
		if got := client.Call(c.tool, c.arguments); got.IsError || got.Content[0].Text != c.want {
			t.Errorf("%s gave %s, want %s", c.tool, got.Text, c.want)
		}
	}
	if got := mcptest.New(t, MCPRouterReadOnly()).Call("gate", nil).Text; got != "shut" {
		t.Errorf("the read-only gate gave %s", got)
	}
}

// The wording of a refusal may change, but it names the place.
func TestRefusals(t *testing.T) {
	client := connect(t)
	for _, c := range []struct{ tool, arguments, place string }{
		{"depot_store", `{"count":1}`, "$.sku"},
		{"depot_store", `{"sku":"A 1","count":1}`, "$.sku"},
		{"depot_store", `{"sku":"A1","count":0}`, "$.count"},
		{"depot_store", `{"sku":"A1","count":1,"id":1}`, "$.id"},
		{"depot_store", `{"sku":"A1","count":1,"zone":"west"}`, "$.zone"},
		{"depot_store", `{"sku":"A1","count":1,"spot":"here"}`, "$.spot"},
		{"depot_store", `{"sku":"A1","count":1,"alarm":"INFO+1"}`, "$.alarm"},
		{"depot_store", `{"sku":"A1","count":1,"tags":["a","b","c"]}`, "$.tags"},
		{"depot_labels", `{"shelf_id":0}`, "$.shelf_id"},
		{"depot_pallets", `{"fields":["owner.email"]}`, "$.fields"},
		{"amend", `{"note":"too long"}`, "$.note"},
	} {
		if got := client.Call(c.tool, c.arguments); !got.IsError || !strings.Contains(got.Text, c.place) {
			t.Errorf("%s gave %s, want an error at %s", c.arguments, got.Text, c.place)
		}
	}
}

func TestMetaAndIcons(t *testing.T) {
	client := connect(t)
	store := map[string]any{"name": "depot_store", "arguments": json.RawMessage(`{"sku":"A1","count":1,"pin":"12","zone":"south"}`)}
	for _, c := range []struct {
		method string
		params map[string]any
		want   []string
	}{
		{"tools/call", store, []string{`"example.com/pin":2`, `"Stored."`, `"audience":["user"]`}},
		{"tools/list", nil, []string{`"Book a van"`, `"Lists the jobs."`, `"A part of the depot."`}},
		{"prompts/list", nil, []string{`"depot_handover"`, `"example.com/team":"night"`, "note.png"}},
		{"resources/list", nil, []string{`"prefersBorder":true`, `"prefersBorder":false`, "map.png", "profile=mcp-app"}},
	} {
		got, err := client.Request(c.method, c.params)
		for _, want := range c.want {
			if err != nil || !strings.Contains(string(got), want) {
				t.Errorf("%s gave %s and %v, want %s in it", c.method, got, err, want)
			}
		}
	}
}

func TestTypedClient(t *testing.T) {
	client, ctx := NewMCPClient(connect(t)), t.Context()

	crate, err := client.Store(ctx, Crate{SKU: "A1", Count: 1, Zone: "south", Spot: image.Pt(3, 4), PIN: "1234"})
	if err != nil || crate.ID != 7 || crate.Spot != image.Pt(3, 4) || crate.PIN != "" {
		t.Errorf("Store gave %+v and %v", crate, err)
	}
	_, err = client.Store(ctx, Crate{SKU: "A1", Count: -1})
	if _, ok := errors.AsType[*mcpclient.ToolError](err); !ok {
		t.Errorf("a negative count gave %v", err)
	}
	labels, next, err := client.Labels(ctx, 1, "B2")
	if err != nil || len(labels) != 2 || next != 2 {
		t.Errorf("Labels gave %v, %d and %v", labels, next, err)
	}
	pallets, err := client.Pallets(ctx, mcpclient.Fields("number"), mcpclient.Offset(8))
	if err != nil || len(pallets) != 1 || pallets[0] != (Pallet{Number: 8}) {
		t.Errorf("Pallets gave %v and %v", pallets, err)
	}
	journal, err := client.CloseDay(ctx)
	if _, ok := errors.AsType[*mcpclient.TruncatedError](err); !ok || len(journal.Authors) != 1 || len(journal.Entries) == 0 {
		t.Errorf("CloseDay gave %v and %v", journal, err)
	}
	tally, err := client.Count(ctx, "all")
	if err != nil || tally != (Tally{Label: "all", Total: 9007199254740993}) {
		t.Errorf("Count gave %v and %v", tally, err)
	}
	inTask, err := client.Audit(ctx)
	if err != nil || !inTask {
		t.Errorf("Audit gave %v and %v", inTask, err)
	}
}

func TestErrorText(t *testing.T) {
	opts := runtime.Options{ErrorText: func(context.Context, error) string { return "hidden" }}
	_, err := NewMCPClient(mcptest.NewWithOptions(t, opts, MCPRouter())).Count(t.Context(), "")
	if failure, ok := errors.AsType[*mcpclient.ToolError](err); !ok || failure.Text != "hidden" {
		t.Errorf("got %v", err)
	}
}
