package runtime_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

const opensURLs = `{"elicitation":{"url":{}}}`

func askToOpen(page string, wait func(context.Context) error) runtime.Handler {
	return func(ctx context.Context, call *runtime.Call) error {
		action, err := runtime.ElicitURL(ctx, "account", "Connect.", page, wait)
		call.SetText(string(action))
		return err
	}
}

// connectAs returns a client with the given capabilities, on a stream.
func connectAs(t *testing.T, server *runtime.Server, revision, capabilities string) *client {
	c := pipeClient(t, server, revision)
	c.capabilities = capabilities
	return c.initialize()
}

// answerURL calls a tool that asks once, answers it, and returns the server's next message.
func (c *client) answerURL(name, action string) doc {
	c.t.Helper()
	question, answer := c.call(name, "{}"), fmt.Sprintf(`{"action":%q}`, action)
	if c.revision == modern {
		question.want(c.t, "result.inputRequests.account.params", `{"message":"Connect.","mode":"url","url":"https://example.com/a"}`)
		return c.request("tools/call", fmt.Sprintf(`"name":%q,"inputResponses":{"account":%s},"requestState":%q`,
			name, answer, question.at("result.requestState")))
	}
	question.want(c.t, "method", "elicitation/create", "params.mode", "url", "params.url", "https://example.com/a")
	return c.roundTrip(fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"result":%s}`, question.at("id"), answer))
}

func TestElicitURL(t *testing.T) {
	t.Parallel()
	const page = "https://example.com/a"
	never := func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }
	server := newServer(t, runtime.Options{}, tools(
		tool("open", askToOpen(page, nil)), tool("never", askToOpen(page, never)),
		tool("finish", askToOpen(page, func(context.Context) error { return nil })),
		tool("script", askToOpen("javascript:alert(1)", nil)), tool("password", askToOpen("https://me:pw@example.com/", nil)),
	))
	for _, revision := range []string{legacy, modern} {
		// A session keeps only part of capabilities that are this large.
		c := connectAs(t, server, revision, `{"elicitation":{"url":{}},"x":"`+strings.Repeat("x", 2000)+`"}`)
		c.answerURL("open", "accept").want(t, firstText, "accept")
		c.answerURL("never", "decline").want(t, firstText, "decline")
		c.answerURL("never", "cancel").want(t, firstText, "cancel")
		next := c.answerURL("finish", "accept")
		if revision == legacy {
			next.want(t, "method", "notifications/elicitation/complete")
			next = c.next()
		}
		next.want(t, firstText, "accept")
		c.call("script", "{}").want(t, firstText, `the URL of the question "account" must be like https://example.com/connect`)
		c.call("password", "{}").want(t, firstText, `the URL of the question "account" must not hold a user name or a password`)
		if got := c.call("ask_twice", "{}"); !strings.Contains(string(got), "has not declared the elicitation capability") {
			t.Errorf("a client that only opens URLs was sent a form: %s", got)
		}
	}

	const lacking = "the client has not declared the elicitation.url capability"
	connectAs(t, server, legacy, `{"elicitation":{}}`).call("open", "{}").want(t, firstText, lacking)
	connectAs(t, server, "2025-06-18", opensURLs).call("open", "{}").want(t, firstText, lacking)
	connectAs(t, server, modern, `{"elicitation":{}}`).call("open", "{}").
		want(t, "error.code", "-32021", "error.data.requiredCapabilities", opensURLs)

	impatient := newServer(t, runtime.Options{StateTTL: time.Millisecond}, tools(tool("never", askToOpen(page, never))))
	connectAs(t, impatient, modern, opensURLs).
		request("tools/call", `"name":"never","inputResponses":{"account":{"action":"accept"}}`).
		want(t, firstText, "~the user did not finish on the web page within 1ms")
}
