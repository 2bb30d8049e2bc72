// Package testtools is a generated router whose tools misbehave on request,
// for the tests of transports and adapters.
package testtools

//go:generate go tool mcpgen

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

// Tools holds the tools.
type Tools struct {
	// Name tells one server from another.
	Name string
	// Waiting, if not nil, is called with the number that Wait was given.
	Waiting func(n int64)

	runs atomic.Int64
}

// Number ties a reply to its request.
type Number struct {
	//mcp:schema minimum=0
	N int64 `json:"n"`
}

// Answer is a number, and who answered with it.
type Answer struct {
	Number
	Server string `json:"server"`
	// How many times this server has run Add, counting this run.
	Runs int64 `json:"runs,omitempty"`
}

func (t *Tools) answer(n Number) Answer { return Answer{Number: n, Server: t.Name} }

// Echo returns its number.
//
//mcp:tool readonly alias=repeat
func (t *Tools) Echo(args Number) Answer { return t.answer(args) }

// Slow reports progress, and returns its number a little later.
//
//mcp:tool readonly
func (t *Tools) Slow(ctx context.Context, args Number) (Answer, error) {
	runtime.Progress(ctx, 1, 2, "half way")
	select {
	case <-time.After(5 * time.Millisecond):
		return t.answer(args), nil
	case <-ctx.Done():
		return Answer{}, ctx.Err()
	}
}

// Wait returns only when it is cancelled.
//
//mcp:tool readonly
func (t *Tools) Wait(ctx context.Context, args Number) error {
	if t.Waiting != nil {
		t.Waiting(args.N)
	}
	<-ctx.Done()
	return ctx.Err()
}

// Fail returns an error.
//
//mcp:tool
func (t *Tools) Fail(args Number) error { return fmt.Errorf("failure %d", args.N) }

// Panic panics.
//
//mcp:tool
func (t *Tools) Panic() error { panic("on request") }

// Picture returns content that is not text.
//
//mcp:tool readonly
func (t *Tools) Picture() *runtime.Result {
	return runtime.NewResult(runtime.Text("a picture"), runtime.Image{Data: []byte{1, 2, 3}, MIMEType: "image/png"})
}

// Whoami returns the caller's subject.
//
//mcp:tool readonly scope=profile
func (t *Tools) Whoami(ctx context.Context) (string, error) {
	if caller := runtime.RequestFrom(ctx).Caller(); caller != nil {
		return caller.Subject, nil
	}
	return "", errors.New("there is no caller")
}

// Amount is the form of [Tools.Add].
//
//mcp:form
type Amount struct {
	N int64 `json:"n"`
}

// Add asks for two numbers, one after the other, and adds them to its own.
//
//mcp:tool readonly
func (t *Tools) Add(ctx context.Context, args Number) (Answer, error) {
	sum := t.answer(args)
	sum.Runs = t.runs.Add(1)
	for _, name := range []string{"first", "second"} {
		var amount Amount
		if _, err := runtime.Elicit(ctx, name, "How much?", &amount); err != nil {
			return Answer{}, err
		}
		sum.N += amount.N
	}
	return sum, nil
}
