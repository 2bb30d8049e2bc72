package runtime_test

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

// helloRouter stands in for a generated MCPRouter.
func helloRouter() runtime.Router {
	return runtime.Router{Name: "hello", Tools: []runtime.Tool{{
		Name:        "hello",
		Description: "Says hello.",
		Handler: func(_ context.Context, call *runtime.Call) error {
			call.SetText("Hello.")
			return nil
		},
	}}}
}

func ExampleMain() {
	runtime.Main(runtime.Options{Name: "hello", Version: "1.0.0"}, helloRouter())
}

func ExampleRun() {
	opts := runtime.Options{Name: "hello", Version: "1.0.0"}
	opts.RegisterFlags(flag.CommandLine)
	flag.StringVar(&opts.Instructions, "instructions", "", "what to tell the model")
	flag.Parse()
	if err := runtime.Run(context.Background(), opts, helloRouter()); err != nil {
		log.Fatal(err)
	}
}

func ExampleServer_Serve() {
	server, err := runtime.NewServer(runtime.Options{Name: "hello", Version: "1.0.0"}, helloRouter())
	if err != nil {
		log.Fatal(err)
	}
	input := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"hello"}}`
	if err := server.Serve(context.Background(), strings.NewReader(input), os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-11-25","serverInfo":{"name":"hello","version":"1.0.0"},"capabilities":{"logging":{},"tools":{"listChanged":true}}}}
	// {"jsonrpc":"2.0","id":2,"result":{"content":[{"type":"text","text":"Hello."}]}}
}

// post sends a request of revision 2026-07-28 to a handler, and returns the response.
func post(handler http.Handler, token, tool string) *httptest.ResponseRecorder {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"_meta":{
		"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`, tool)
	request := httptest.NewRequest(http.MethodPost, "http://localhost/mcp", strings.NewReader(body))
	request.Header = http.Header{
		"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"},
		"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {tool},
	}
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response
}

func ExampleServer_Handler() {
	server, err := runtime.NewServer(runtime.Options{Verifier: runtime.StaticToken("secret")}, helloRouter())
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", server.Handler())
	mux.Handle("/.well-known/oauth-protected-resource/", server.Handler())
	web := &http.Server{Addr: "127.0.0.1:8080", Handler: mux, ReadTimeout: time.Minute}
	web.RegisterOnShutdown(server.Drain)

	// A program would now call web.ListenAndServeTLS.
	fmt.Println(post(web.Handler, "secret", "hello").Code, post(web.Handler, "", "hello").Code)
	// Output: 200 401
}

func ExampleVerifier() {
	callers := map[[sha256.Size]byte]*runtime.Caller{sha256.Sum256([]byte("key-1")): {Subject: "user-1"}}
	var opts runtime.Options
	opts.Verifier = func(_ context.Context, token string) (*runtime.Caller, error) {
		if caller, ok := callers[sha256.Sum256([]byte(token))]; ok {
			return caller, nil
		}
		return nil, errors.New("there is no such key")
	}
	server, err := runtime.NewServer(opts, helloRouter())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(post(server.Handler(), "key-1", "hello").Code, post(server.Handler(), "key-2", "hello").Code)
	// Output: 200 401
}

func ExampleOptions_filter() {
	var opts runtime.Options
	opts.Filter = func(r *runtime.Request, item runtime.Item) bool {
		return item.Group != "admin" || r.Caller().HasScope("admin")
	}
	router := helloRouter()
	router.Tools[0].Group = "admin"
	server, err := runtime.NewServer(opts, router)
	if err != nil {
		log.Fatal(err)
	}
	for _, scope := range []string{"read", "admin"} {
		_, err := server.CallTool(context.Background(), runtime.Peer{Caller: &runtime.Caller{Scopes: []string{scope}}}, "hello", nil)
		fmt.Println(scope, err)
	}
	// Output:
	// read unknown tool "hello"
	// admin <nil>
}

func ExampleServer_Add() {
	server, err := runtime.NewServer(runtime.Options{}, helloRouter())
	if err != nil {
		log.Fatal(err)
	}
	err = server.Add(runtime.Router{Name: "plugins", Tools: []runtime.Tool{{
		Name:        "echo",
		Description: "Repeats its arguments.",
		InputSchema: `{"type":"object"}`,
		Handler: func(_ context.Context, call *runtime.Call) error {
			call.SetText(string(call.Arguments()))
			return nil
		},
	}}})
	fmt.Println(err)
	fmt.Println(server.Add(helloRouter()))
	server.Remove(runtime.KindTool, "hello")
	fmt.Println(server.Add(helloRouter()))
	// Output:
	// <nil>
	// the tool name "hello" is used twice, by hello and by hello; rename one
	// <nil>
}

func ExampleMiddleware() {
	audit := func(next runtime.Handler) runtime.Handler {
		return func(ctx context.Context, call *runtime.Call) error {
			err := next(ctx, call)
			fmt.Printf("%s %s: %v\n", call.Item().Name, call.Arguments(), err)
			return err
		}
	}
	opts := runtime.Options{Middleware: []runtime.Middleware{audit}}
	server, err := runtime.NewServer(opts, helloRouter())
	if err != nil {
		log.Fatal(err)
	}
	result, err := server.CallTool(context.Background(), runtime.Peer{}, "hello", []byte(`{"loud":true}`))
	fmt.Println(string(result), err)
	// Output:
	// hello {"loud":true}: <nil>
	// {"content":[{"type":"text","text":"Hello."}]} <nil>
}

func ExampleObserver() {
	opts := runtime.Options{Verifier: runtime.StaticToken("secret")}
	opts.Observe = func(ctx context.Context, o *runtime.Observation) (context.Context, func()) {
		return ctx, func() { fmt.Println(o.Method, o.Item.Name, o.Outcome, o.Code) }
	}
	server, err := runtime.NewServer(opts, helloRouter())
	if err != nil {
		log.Fatal(err)
	}
	post(server.Handler(), "secret", "hello")
	post(server.Handler(), "", "hello")
	// Output:
	// tools/call hello ok 0
	//   refused -31002
}

func ExampleOptions_ready() {
	db, err := sql.Open("pgx", os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	opts := runtime.Options{Name: "hello", Version: "1.0.0"}
	opts.Ready = db.PingContext
	runtime.Main(opts, helloRouter())
}

// accounts stands in for a program's record of who has connected their account.
var accounts interface {
	IsConnected(user string) bool
	AwaitConnection(ctx context.Context, user string) error
}

func ExampleElicitURL() {
	connect := func(ctx context.Context, _ *runtime.Call) error {
		user := runtime.RequestFrom(ctx).Caller().Subject // The server has a verifier.
		if !accounts.IsConnected(user) {
			action, err := runtime.ElicitURL(ctx, "account", "Connect your calendar.", "https://example.com/connect",
				func(ctx context.Context) error { return accounts.AwaitConnection(ctx, user) })
			if err != nil {
				return err
			}
			if action != runtime.ActionAccept {
				return errors.New("the user did not connect a calendar")
			}
		}
		return nil
	}
	router := runtime.Router{Tools: []runtime.Tool{{Name: "connect", Description: "Connects a calendar.", Handler: connect}}}
	runtime.Main(runtime.Options{Verifier: runtime.StaticToken("secret")}, router)
}
