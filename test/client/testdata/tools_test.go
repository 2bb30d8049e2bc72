package tools

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"net/http/httptest"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/gosdk"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

const textLimit = 1000

type users struct{}

func (users) Get(_ context.Context, id int) (string, error) { return fmt.Sprint("user ", id), nil }

type setup struct {
	*MCPClient
	worker *Worker
	sdk    bool
}

// eachConn runs a test in memory, and over HTTP through the official SDK's client.
func eachConn(t *testing.T, test func(*testing.T, context.Context, setup)) {
	t.Parallel()
	for _, sdk := range []bool{false, true} {
		t.Run(fmt.Sprint("sdk=", sdk), func(t *testing.T) {
			t.Parallel()
			worker := &Worker{make(chan bool, 1), make(chan bool, 1)}
			inMemory := mcptest.NewWithOptions(t, runtime.Options{MaxTextBytes: textLimit},
				MCPRouter(), worker.MCPRouter(), MCPRouterForUsers(users{}))
			inMemory.Accept("consent", Consent{Confirm: true})
			var conn mcpclient.Conn = inMemory
			if sdk {
				conn = gosdk.Conn(connect(t, inMemory.Server()))
			}
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			test(t, ctx, setup{NewMCPClient(conn), worker, sdk})
		})
	}
}

func connect(t *testing.T, server *runtime.Server) *mcp.ClientSession {
	web := httptest.NewServer(server.Handler())
	t.Cleanup(web.Close)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"confirm": true}}, nil
		},
	})
	session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: web.URL + "/mcp"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// returns compares all the results of a method with want, which lacks the nil error.
func returns(t *testing.T, want ...any) func(got ...any) {
	return func(got ...any) {
		t.Helper()
		if !reflect.DeepEqual(got, append(want, nil)) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

// fails checks that the last result of a method is an error of type E that contains text.
func fails[E error](t *testing.T, text string) func(got ...any) E {
	return func(got ...any) E {
		t.Helper()
		err, _ := got[len(got)-1].(error)
		typed, ok := errors.AsType[E](err)
		if !ok || !strings.Contains(err.Error(), text) {
			t.Fatalf("got %T %v, want a %T with %q", err, err, typed, text)
		}
		return typed
	}
}

func TestTypes(t *testing.T) {
	eachConn(t, func(t *testing.T, ctx context.Context, c setup) {
		job := &Job{
			ID: math.MaxInt64, Level: LevelHigh, Timeout: 90 * time.Second, Hook: &url.URL{Scheme: "https", Host: "a.example"},
			Owner: sql.NullString{String: "ann", Valid: true}, Note: runtime.Null[string](), Retries: new(0),
			Next: &Job{Level: LevelLow},
		}
		returns(t, job)(c.Echo(ctx, job))

		fails[error](t, `echo: the arguments cannot be sent: $.level: expected one of "low", "high", got 0`)(c.Echo(ctx, nil))
		job.Next = job
		fails[error](t, "holds itself")(c.Echo(ctx, job))
	})
}

// The server hides the password in a result, so this looks at the request.
func TestAPasswordReachesTheServer(t *testing.T) {
	var sent recorder
	_, _ = NewMCPClient(&sent).Echo(t.Context(), &Job{Level: LevelLow, Hook: &url.URL{Host: "a", User: url.UserPassword("b", "c")}})
	if !strings.Contains(string(sent), `"//b:c@a"`) {
		t.Errorf("sent %s", sent)
	}
}

// recorder is a server of another version. It keeps the arguments, and returns a result that does not fit.
type recorder []byte

func (r *recorder) CallTool(_ context.Context, _ string, arguments []byte) ([]byte, error) {
	*r = arguments
	return []byte(`{"content":[],"structuredContent":{"id":[],"level":"low"}}`), nil
}

func TestAResultThatDoesNotFit(t *testing.T) {
	c := NewMCPClient(new(recorder))
	fails[error](t, "echo: the result cannot be read: $.id: expected an integer, got an array\n$.timeout: is required")(
		c.Echo(t.Context(), &Job{Level: LevelLow}))
	fails[error](t, "the result is not a task")(c.Slow(t.Context(), false))
}

func TestOptionalArguments(t *testing.T) {
	eachConn(t, func(t *testing.T, ctx context.Context, c setup) {
		returns(t, 10, false, 2)(c.Defaults(ctx, Search{Region: "eu"}))
		returns(t, 1, true, 5)(c.Defaults(ctx, Search{Limit: 1, Exact: true, Depth: 5, Color: Red, Region: "eu"}))
		fails[*mcpclient.ToolError](t, "$.limit: expected at least 1")(c.Defaults(ctx, Search{Limit: -1, Region: "eu"}))
		fails[*mcpclient.ToolError](t, `$.color: expected one of`)(c.Defaults(ctx, Search{Color: "green", Region: "eu"}))
	})
}

func TestShapes(t *testing.T) {
	eachConn(t, func(t *testing.T, ctx context.Context, c setup) {
		returns(t, []string{"a", "b", "1m0s"}, 12)(c.Plain(ctx, "a", "b", time.Minute, 10, LevelLow, LevelHigh))
		returns(t)(c.Fail(ctx, "no"))
		returns(t, "xx")(c.Repeat(ctx, 2))
		returns(t, []*Level{new(LevelHigh), nil})(c.Levels(ctx, 2))
		returns(t, []*Level{new(LevelHigh), nil})(c.LevelsAsText(ctx, 2))
		returns(t, []Point{{1, 2}})(c.Marshaled(ctx))
		returns(t, "plain")(c.Dynamic(ctx, []byte(`"plain"`)))
		returns(t, []any{true})(c.Dynamic(ctx, []byte(`[true]`)))
		returns(t, Point{2, 1})(c.Typed(ctx, Point{1, 2}))
		returns(t, nil)(c.Untyped(ctx, struct{}{}))
		returns(t, "user 7")(c.UsersGet(ctx, 7))
		returns(t, "worker")(c.WorkerGet(ctx))

		result, err := c.Blocks(ctx)
		if err != nil || !reflect.DeepEqual(result.Content, blocks.Content) || result.Structured != blocks.Structured {
			t.Errorf("got %+v, %v", result, err)
		}
		whole, err := c.Whole(ctx)
		if err != nil || !reflect.DeepEqual(whole.Content, Whole().Content) {
			t.Errorf("got %+v, %v", whole, err)
		}
	})
}

func TestErrors(t *testing.T) {
	eachConn(t, func(t *testing.T, ctx context.Context, c setup) {
		failure := fails[*mcpclient.ToolError](t, "fail: no such order")(c.Fail(ctx, "tool"))
		if failure.Text != "no such order" || !failure.Result.IsError {
			t.Errorf("got %+v", failure)
		}
		refusal := fails[*runtime.ProtocolError](t, "fail: refused")(c.Fail(ctx, "protocol"))
		if refusal.Code != 42 || refusal.Data != `{"a":1}` {
			t.Errorf("got %+v", refusal)
		}
	})
}

func TestLongResults(t *testing.T) {
	eachConn(t, func(t *testing.T, ctx context.Context, c setup) {
		text, err := c.Repeat(ctx, 1500)
		if cut := fails[*mcpclient.TruncatedError](t, "repeat:")(err); len(text) != textLimit || cut.Total != 1500 {
			t.Errorf("got %d bytes and %+v", len(text), cut)
		}
		if levels, err := c.Levels(ctx, 500); len(levels) != 500 || err != nil {
			t.Errorf("got %d levels and %v", len(levels), err)
		}
		fails[error](t, "raise Options.MaxTextBytes")(c.LevelsAsText(ctx, 500))
		if c.sdk && os.Getenv("MCPGODEBUG") != "" {
			fails[error](t, "may have rounded")(c.Large(ctx, math.MaxInt64, 1500))
		} else {
			returns(t, int64(math.MaxInt64), strings.Repeat("x", 1500))(c.Large(ctx, math.MaxInt64, 1500))
		}
	})
}

func TestFieldsAndBudget(t *testing.T) {
	eachConn(t, func(t *testing.T, ctx context.Context, c setup) {
		returns(t, []Issue{{Title: "a"}})(c.Issues(ctx, []string{"a"}, mcpclient.Fields("number"), mcpclient.Fields("title")))

		titles := slices.Repeat([]string{"a title"}, 40)
		all, err := c.Issues(ctx, titles)
		for err != nil {
			cut := fails[*mcpclient.TruncatedError](t, "issues: the server shortened the result from 40")(err)
			var page []Issue
			page, err = c.Issues(ctx, titles, mcpclient.Offset(cut.NextOffset))
			all = append(all, page...)
		}
		returns(t, Issues(titles...))(all, err)
	})
}

func TestTasks(t *testing.T) {
	eachConn(t, func(t *testing.T, ctx context.Context, c setup) {
		returns(t, []Level{LevelLow})(c.Slow(ctx, false))
		if failure := fails[*mcpclient.ToolError](t, "slow: it broke")(c.Slow(ctx, true)); failure.Text != "it broke" {
			t.Errorf("got %q", failure.Text)
		}
		returns(t, "yes")(c.AskPolled(ctx))
		if c.sdk {
			fails[*runtime.ProtocolError](t, "must declare the extension")(c.AskRequired(ctx))
		} else {
			returns(t, "yes")(c.AskRequired(ctx))
		}
	})
}

func TestPolledResultsWithNoSchema(t *testing.T) {
	eachConn(t, func(t *testing.T, ctx context.Context, c setup) {
		for _, confirm := range []bool{false, true} {
			returns(t, map[string]any{"confirm": confirm})(c.UntypedPolled(ctx, Consent{confirm}))
		}
		text, err := c.LongPolled(ctx, 2*textLimit)
		fails[*mcpclient.TruncatedError](t, "from 2000 to 1000")(err)
		returns(t, strings.Repeat("x", textLimit))(text, nil)
	})
}

// lostAt is a connection that fails to call a given tool.
type lostAt struct {
	mcpclient.Conn
	tool string
}

func (c lostAt) CallTool(ctx context.Context, name string, arguments []byte) ([]byte, error) {
	if name == c.tool {
		return nil, errors.New("no route")
	}
	return c.Conn.CallTool(ctx, name, arguments)
}

func TestALostStatusCallNamesTheTask(t *testing.T) {
	eachConn(t, func(t *testing.T, ctx context.Context, c setup) {
		client := NewMCPClient(lostAt{c.mcpConn, "block_polled_status"})
		fails[error](t, "may still be running: block_polled_status: no route")(client.BlockPolled(ctx))
	})
}

// cancelAt is a connection that ends its test's context when a given tool is called.
type cancelAt struct {
	mcpclient.Conn
	tool   string
	cancel func()
}

func (c cancelAt) CallTool(ctx context.Context, name string, arguments []byte) ([]byte, error) {
	if name == c.tool {
		c.cancel()
	}
	return c.Conn.CallTool(ctx, name, arguments)
}

func TestCancellation(t *testing.T) {
	eachConn(t, func(t *testing.T, limit context.Context, c setup) {
		expectCancelled := func(err error) {
			t.Helper()
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			select {
			case <-c.worker.cancelled:
			case <-limit.Done():
				t.Fatal("the handler was not cancelled")
			}
		}
		onceStarted := func() context.Context {
			ctx, cancel := context.WithCancel(limit)
			go func() {
				<-c.worker.started
				cancel()
			}()
			return ctx
		}
		expectCancelled(c.Block(onceStarted()))
		if !c.sdk {
			expectCancelled(c.BlockRequired(onceStarted()))
		}
		ctx, cancel := context.WithCancel(limit)
		expectCancelled(NewMCPClient(cancelAt{c.mcpConn, "block_polled_status", cancel}).BlockPolled(ctx))
	})
}
