package main

import (
	"context"
	"errors"
	"flag"
	"net"
	"net/http"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func TestFlags(t *testing.T) {
	var opts runtime.Options
	flags := flag.NewFlagSet("depot", flag.ContinueOnError)
	opts.RegisterAllFlags(flags)
	err := flags.Parse([]string{"--session-optional", "--log-level=warn", "--version=false"})
	if err != nil || !opts.SessionOptional || opts.LogLevel.Level().String() != "WARN" {
		t.Errorf("got %+v and %v", opts, err)
	}
}

func TestProbes(t *testing.T) {
	opts := runtime.Options{Ready: func(context.Context) error { return errors.New("still loading") }}
	server, err := runtime.NewServer(opts, MCPRouter())
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go server.ServeListener(t.Context(), listener)
	for path, want := range map[string]int{"/healthz": http.StatusOK, "/readyz": http.StatusServiceUnavailable} {
		response, err := http.Get("http://" + listener.Addr().String() + path)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%s gave %d, want %d", path, response.StatusCode, want)
		}
	}
}

func TestObserve(t *testing.T) {
	outcomes := make(chan runtime.Outcome, 1)
	observe := func(ctx context.Context, o *runtime.Observation) (context.Context, func()) {
		return ctx, func() {
			if o.Item.Name == "depot_store" {
				outcomes <- o.Outcome
			}
		}
	}
	mcptest.NewWithOptions(t, runtime.Options{Observe: observe}, MCPRouter()).Call("depot_store", `{}`)
	if got := <-outcomes; got != runtime.OutcomeInvalidArguments {
		t.Errorf("the outcome is %s", got)
	}
}
