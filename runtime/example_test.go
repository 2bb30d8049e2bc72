package runtime_test

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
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

func ExampleServer_Handler() {
	server, err := runtime.NewServer(runtime.Options{Verifier: runtime.StaticToken(os.Getenv("TOKEN"))}, helloRouter())
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", server.Handler())
	mux.Handle("/.well-known/oauth-protected-resource/", server.Handler())
	web := &http.Server{Addr: "127.0.0.1:8080", Handler: mux, ReadTimeout: time.Minute}
	web.RegisterOnShutdown(server.Drain)
	log.Fatal(web.ListenAndServe())
}

func ExampleServer_Add() {
	server, err := runtime.NewServer(runtime.Options{}, helloRouter())
	if err != nil {
		log.Fatal(err)
	}
	later := helloRouter()
	later.Name = "plugin"
	fmt.Println(server.Add(later))
	server.Remove(runtime.KindTool, "hello")
	fmt.Println(server.Add(later))
	// Output:
	// the tool name "hello" is used twice, by hello and by plugin; rename one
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
	server, err := runtime.NewServer(runtime.Options{Middleware: []runtime.Middleware{audit}}, helloRouter())
	if err != nil {
		log.Fatal(err)
	}
	result, err := server.CallTool(context.Background(), runtime.Peer{}, "hello", []byte(`{"loud":true}`))
	fmt.Println(string(result), err)
	// Output:
	// hello {"loud":true}: <nil>
	// {"content":[{"type":"text","text":"Hello."}]} <nil>
}
