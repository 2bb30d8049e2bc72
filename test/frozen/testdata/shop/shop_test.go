package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func connect(t *testing.T, opts runtime.Options) *mcptest.Client {
	carrier := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"url":%q,"auth":%q}`, r.URL, r.Header.Get("Authorization"))
	}))
	t.Cleanup(carrier.Close)
	t.Setenv("CARRIER_URL", carrier.URL)
	t.Setenv("CARRIER_TOKEN", "token-1")
	router, closer, err := MCPConfigRouter(t.Context(), declared.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { closer.Close() })
	return mcptest.NewWithOptions(t, opts, new(Shop).MCPRouter(), MCPRouter(), router)
}

const fullOrder = `{"email":"buyer@example.com","lines":[["A1",2],["B2",1,"blue"]],"size":"large","speed":"next_day",` +
	`"tags":["a","b"],"weight":1.5,"gift_wrap":true,"serial":"9007199254740993","corner":[0.5,2],` +
	`"stock":{"1":18446744073709551615},"labels":{"a":"é","b":"<"},"payment":{"kind":"gift","code":"G"},"ref":7,` +
	`"box":{"inside":[{}]},"tip":50,"coupon":null,"due":"2030-01-02T03:04:05Z","hold":"1m30s","from":"192.0.2.1",` +
	`"logo":"cG5n","points":123456789012345678901234567890,"rate":1.10,"raw":{"b":1,"a":2},"extra":[true,"x"]}`

func TestAnswers(t *testing.T) {
	client := connect(t, runtime.Options{})
	client.Accept("confirm", `{"size":"large"}`)
	for _, c := range []struct{ tool, arguments, want string }{
		{"quote", fullOrder, fullOrder},
		{"estimate", `{"lines":[["A1","2"]],"tags":"a","unknown":1}`, `{"lines":[["A1",2]],"size":"small","tags":["a"]}`},
		{"find", `{"region":"north"}`, `{"items":["north"]}`},
		{"count", `{}`, `{"result":2}`},
		{"photo", `{}`, "The front:"},
		{"cancel", `{}`, "ok"},
		{"stock", `{"skus":["A1","C3"]}`, `[{"sku":"A1","count":3}]`},
		{"track", `{"id":7,"detail":"full"}`, `{"url":"/parcels/7?detail=full","auth":"Bearer token-1"}`},
		{"parcel_path", `{"id":7}`, `["/parcels/7"]`},
	} {
		if got := client.Call(c.tool, c.arguments); got.IsError || got.Text != c.want {
			t.Errorf("%s gave %s, want %s", c.tool, got.Text, c.want)
		}
	}
}

// The wording of a refusal may change, but it names the place.
func TestRefusals(t *testing.T) {
	client := connect(t, runtime.Options{})
	for arguments, place := range map[string]string{
		`[]`:                                  "$.lines",
		`[["a",1]]`:                           "$.lines[0][0]",
		`[["X0",1]]`:                          "$.lines[0][0]",
		`[["A1",256]]`:                        "$.lines[0][1]",
		`[["A1",1]],"email":"buyer"`:          "$.email",
		`[["A1",1]],"size":"huge"`:            "$.size",
		`[["A1",1]],"tags":["a","a"]`:         "$.tags",
		`[["A1",1]],"weight":0.7`:             "$.weight",
		`[["A1",1]],"giftWrap":true`:          "$.giftWrap",
		`[["A1",1]],"payment":{"kind":"iou"}`: "$.payment",
		`[["A1",1]],"box":{"lid":1}`:          "$.box.lid",
		`[["A1",1]],"tip":-1`:                 "$.tip",
	} {
		if got := client.Call("quote", `{"lines":`+arguments+`}`); !got.IsError || !strings.Contains(got.Text, place) {
			t.Errorf("%s gave %s, want an error at %s", arguments, got.Text, place)
		}
	}
	if got := client.Call("stock", `{"skus":[],"limit":0}`); !got.IsError || !strings.Contains(got.Text, "$.limit") {
		t.Errorf("stock gave %s", got.Text)
	}
}

func TestResourcesAndPrompts(t *testing.T) {
	client := connect(t, runtime.Options{})
	for uri, want := range map[string]string{
		"shop://terms":       "All sales are final.\n",
		"shop://products/A1": "Product A1",
		"shop://hours":       `{"closes":17,"opens":9}`,
		"shop://returns":     "Returns are free.",
	} {
		if got := client.Read(uri).Text; got != want {
			t.Errorf("%s holds %q, want %q", uri, got, want)
		}
	}
	if got := client.Prompt("pitch", map[string]string{"size": "small"}); got[0].Content.Text != "Sell something small." {
		t.Errorf("pitch gave %v", got)
	}
	if got := client.Prompt("refund", nil); !strings.Contains(got[0].Content.Text, "Returns are free.") {
		t.Errorf("refund gave %v", got)
	}
}

func TestOptions(t *testing.T) {
	var called []string
	audit := func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, call *runtime.Call) error {
			called = append(called, call.Item().Name)
			return next(ctx, call)
		}
	}
	client := connect(t, runtime.Options{Profile: runtime.ProfileGemini, ReadOnly: true, Middleware: []runtime.Middleware{audit}})
	var listed []string
	for _, tool := range client.Tools() {
		listed = append(listed, tool.Name)
	}
	if slices.Sort(listed); !slices.Equal(listed, []string{"find", "quote", "stock"}) {
		t.Errorf("the read-only tools are %v", listed)
	}
	client.Call("estimate", fullOrder)
	if !slices.Equal(called, []string{"quote"}) {
		t.Errorf("the middleware saw %v", called)
	}
}
