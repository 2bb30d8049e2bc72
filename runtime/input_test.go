package runtime_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

const (
	sampled = `{"role":"assistant","model":"m","content":{"type":"text","text":"Hi"}}`
	rooted  = `{"roots":[{"uri":"file:///a","name":"a"}]}`
)

func accepted(name string) string {
	return fmt.Sprintf(`{"action":"accept","content":{"name":%q}}`, name)
}

// retry returns the params that answer a round.
func retry(params string, round doc, responses string) string {
	return fmt.Sprintf(`%s,"requestState":%q,"inputResponses":{%s}`, params, round.at("result.requestState"), responses)
}

func (c *client) respond(request doc, outcome string) doc {
	c.t.Helper()
	return c.roundTrip(fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,%s}`, request.at("id"), outcome))
}

func TestAnAnswerServesOnlyItsOwnQuestion(t *testing.T) {
	t.Parallel()
	asking := func(messages ...string) runtime.Handler {
		return func(ctx context.Context, _ *runtime.Call) error {
			for _, message := range messages {
				if _, err := runtime.Elicit(ctx, "confirm", message, new(nameForm)); err != nil {
					return err
				}
			}
			return nil
		}
	}
	insist := tool("insist", func(ctx context.Context, call *runtime.Call) (err error) {
		for err == nil {
			err = asking("Sure?")(ctx, call)
		}
		return err
	})
	insist.Timeout = 50 * time.Millisecond
	router := tools(tool("both", asking("Delete a?", "Delete b?")), tool("again", asking("Delete a?", "Delete a?")), insist)
	c := connectPipe(t, newServer(t, runtime.Options{}, router), modern)
	for name, want := range map[string]string{
		"both": `~two different questions are named "confirm"`, "again": "ok", "insist": "~timed out",
	} {
		c.request("tools/call", `"name":"`+name+`","inputResponses":{"confirm":`+accepted("yes")+`}`).want(t, firstText, want)
	}
}

func TestRoundTrips(t *testing.T) {
	everywhere(t, []string{modern}, func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{}), revision)
		for _, test := range []struct{ method, params, text string }{
			{"tools/call", `"name":"ask_twice"`, firstText},
			{"prompts/get", `"name":"ask"`, "result.messages.0.content.text"},
			{"resources/read", `"uri":"test://ask"`, "result.contents.0.text"},
		} {
			round := c.request(test.method, test.params)
			round.want(t, "result.resultType", "input_required",
				"result.inputRequests.first.params.message", "Name?", "result.ttlMs", "")
			round = c.request(test.method, retry(test.params, round, `"extra":1`))
			round.want(t, "result.inputRequests.first.method", "elicitation/create")
			round = c.request(test.method, test.params+`,"inputResponses":{"first":`+accepted("one")+`}`)
			round.want(t, "result.inputRequests.first", "", "result.inputRequests.second.method", "elicitation/create")
			answers := `"first":` + accepted("rewritten") + `,"second":{"action":"decline"}`
			c.request(test.method, retry(test.params, round, answers)).want(t,
				test.text, "accept:one decline:")
		}

		const together = `"name":"ask_together"`
		round := c.request("tools/call", together)
		round.want(t, "result.inputRequests.model.params.modelPreferences.hints.0.name", "small",
			"result.inputRequests.roots.method", "roots/list")
		c.request("tools/call", retry(together, round, `"model":`+sampled+`,"roots":`+rooted)).want(t, firstText, "Hi[{file:///a a}]")
		c.request("tools/call", retry(together, round, `"model":7`)).want(t, "error.code", "-32602")
		c.request("tools/call", `"name":"ask_twice","inputResponses":{"first":{"action":"accept","content":{"name":{}}}}`).
			want(t, firstText, "~does not fit the form")

		c.capabilities = `{"elicitation":{"url":{}}}`
		c.call("ask_twice", "{}").want(t, "error.code", "-32021", "error.data.requiredCapabilities", `{"elicitation":{"form":{}}}`)
	})
}

func TestRequestStateIsBoundToItsRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connectPipe(t, newServer(t, runtime.Options{}), modern)
		const params = `"name":"ask_twice","arguments":{"a":"x","b":[1]}`
		round := c.request("tools/call", params)
		c.request("tools/call", retry(`"name":"ask_twice","arguments":{ "b":[ 1 ], "a":"\u0078" }`, round, "")).
			want(t, "result.resultType", "input_required")
		for _, other := range []string{
			`"name":"ask_twice","arguments":{"a":"x","b":[2]}`, `"name":"echo","arguments":{"a":"x","b":[1]}`,
		} {
			c.request("tools/call", retry(other, round, "")).want(t, "error.code", "-32602")
		}
		state := round.at("result.requestState")
		for _, forged := range []string{"", "B" + state[1:], state + "\n", state[:20]} {
			c.request("tools/call", fmt.Sprintf(`%s,"requestState":%q`, params, forged)).want(t, "error.code", "-32602")
		}
		connectPipe(t, newServer(t, runtime.Options{}), modern).request("tools/call", retry(params, round, "")).
			want(t, "error.code", "-32602")
		time.Sleep(11 * time.Minute)
		c.request("tools/call", retry(params, round, "")).want(t, "error.code", "-32602", "error.message", "~expired")
	})
}

func TestRequestStateIsBoundToItsCaller(t *testing.T) {
	t.Parallel()
	url, _ := listen(t, newServer(t, runtime.Options{Verifier: verifyAny}))
	c := httpClient(t, url, modern)
	round := c.post(http.StatusOK, c.toolCall("ask_twice", "{}"), "Authorization", "Bearer user-1")
	again := c.message("tools/call", retry(`"name":"ask_twice"`, round, ""))
	c.post(http.StatusOK, again, "Authorization", "Bearer user-1").want(t, "result.resultType", "input_required")
	c.post(http.StatusOK, again, "Authorization", "Bearer user-2").want(t, "error.code", "-32602")
}

func TestServerRequests(t *testing.T) {
	everywhere(t, revisions[:4], func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{}), revision)
		request := c.call("ask_together", "{}")
		request.want(t, "method", "sampling/createMessage")
		request = c.respond(request, `"result":`+sampled)
		c.respond(request, `"result":`+rooted).want(t, firstText, "Hi[{file:///a a}]")

		request = c.call("ask_twice", "{}")
		if revision < "2025-06-18" {
			request.want(t, "result.isError", "true", firstText, "~elicitation capability")
			return
		}
		request = c.respond(request, `"result":`+accepted("one"))
		c.respond(request, `"error":{"code":-1,"message":"closed"}`).
			want(t, firstText, `asking: the client refused elicitation/create: "closed"`)

		request = c.call("ask_twice", "{}")
		c.roundTrip(cancellation(c.lastID)).want(t, "method", "notifications/cancelled", "params.requestId", request.at("id"))
	})
}

func TestHandlersWorkWithNoRequest(t *testing.T) {
	ctx := context.Background()
	if err := report(ctx, nil); err != nil {
		t.Error(err)
	}
	if _, err := runtime.Roots(ctx, "roots"); err == nil {
		t.Error("Roots succeeded with no client")
	}
	runtime.RequestFrom(ctx).Server().ResourceUpdated("test://guide")
	if r := runtime.RequestFrom(ctx); r.Caller().HasScope("read") || r.Header().Get("Host") != "" || r.Client().Roots {
		t.Error("a nil request has content")
	}
}

func TestAnAnswerThatCannotBeReadEndsTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connectPipe(t, newServer(t, runtime.Options{MaxRequestBytes: 2000}), legacy)
		for want, result := range map[string]string{
			"~limit of 2000 bytes": accepted(strings.Repeat("x", 2000)),
			"~nested deeper":       strings.Repeat("[", 300) + strings.Repeat("]", 300),
		} {
			c.respond(c.call("ask_twice", "{}"), `"result":`+result).want(t, firstText, want)
		}
	})
}

type sizeForm struct{ nameForm }

func (*sizeForm) MCPFormSchema() string {
	return `{"type":"object","properties":{"name":{"type":"string"},
		"size":{"type":"string","oneOf":[{"const":"s","title":"Small"},{"const":"l","title":"Large"}],"title":"Size"}},"required":["size"]}`
}

func askSize(ctx context.Context, _ *runtime.Call) error {
	_, err := runtime.Elicit(ctx, "size", "Size?", new(sizeForm))
	return err
}

func TestTitledChoicesTakeTheFormOfTheRevision(t *testing.T) {
	t.Parallel()
	for revision, want := range map[string]string{
		"2025-06-18": `{"enum":["s","l"],"enumNames":["Small","Large"],"title":"Size","type":"string"}`,
		legacy:       `{"oneOf":[{"const":"s","title":"Small"},{"const":"l","title":"Large"}],"title":"Size","type":"string"}`,
	} {
		c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("size", askSize))), revision)
		c.call("size", "{}").want(t, "params.requestedSchema",
			`{"properties":{"name":{"type":"string"},"size":`+want+`},"required":["size"],"type":"object"}`)
	}
}

func TestAChangedQuestionIsAskedAgain(t *testing.T) {
	t.Parallel()
	var files atomic.Int64
	purge := func(ctx context.Context, call *runtime.Call) error {
		count := files.Load()
		if _, err := runtime.Elicit(ctx, "confirm", fmt.Sprintf("Delete %d files?", count), new(nameForm)); err != nil {
			return err
		}
		_, err := runtime.Roots(ctx, "roots")
		call.SetText(fmt.Sprint("deleted ", count))
		return err
	}
	c := connectPipe(t, newServer(t, runtime.Options{}, tools(tool("purge", purge))), modern)
	const params, asked = `"name":"purge"`, "result.inputRequests.confirm.params.message"
	consent, roots := `"confirm":`+accepted("yes"), `"roots":`+rooted

	files.Store(2003)
	round := c.request("tools/call", params)
	files.Store(3003)
	round = c.request("tools/call", retry(params, round, consent))
	round.want(t, asked, "Delete 3003 files?")
	round = c.request("tools/call", retry(params, round, consent))
	round.want(t, asked, "", "result.inputRequests.roots.method", "roots/list")
	c.request("tools/call", retry(params, round, roots)).want(t, firstText, "deleted 3003")

	// The consent is in the request state by now, and must not survive there either.
	files.Store(4003)
	round = c.request("tools/call", retry(params, round, roots+","+consent))
	round.want(t, asked, "Delete 4003 files?")
	c.request("tools/call", retry(params, round, roots)).want(t, asked, "Delete 4003 files?")
	c.request("tools/call", retry(params, round, roots+`,"confirm":`+accepted("yes"))).want(t, firstText, "deleted 4003")
}

func TestAnIncompleteFormIsAskedAgain(t *testing.T) {
	incomplete := []string{`{"action":"accept"}`, `{"action":"accept","content":{"name":null}}`}
	everywhere(t, []string{legacy, modern}, func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{}), revision)
		round := c.call("ask_twice", "{}")
		if revision == modern {
			const params = `"name":"ask_twice"`
			for _, answer := range incomplete {
				round = c.request("tools/call", retry(params, round, `"first":`+answer))
				round.want(t, "result.inputRequests.first.params.message", "Name?")
			}
			c.request("tools/call", retry(params, round, `"first":`+accepted("one")+`,"second":{"action":"cancel"}`)).
				want(t, firstText, "accept:one cancel:")
			return
		}
		for _, answer := range slices.Concat(incomplete, []string{accepted("one")}, incomplete) {
			round = c.respond(round, `"result":`+answer)
			round.want(t, "method", "elicitation/create")
		}
		c.respond(round, `"result":`+incomplete[0]).want(t, firstText, `~the answer to "second" does not fit the form`)
	})
}
