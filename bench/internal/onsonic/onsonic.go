// Package onsonic is the smallest server that does the benchmark's work, written by
// hand on bytedance/sonic. It is not a real MCP server: it answers tools/list and
// tools/call, validates nothing, and ignores headers, versions and capabilities.
package onsonic

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"sync"

	"github.com/bytedance/sonic"
	"github.com/bytedance/sonic/encoder"

	"github.com/mcpgen/mcpgen/bench/internal/launch"
)

const maxRequestBytes = 16 << 20

// Tool takes arguments as JSON, and returns a result to encode.
type Tool func(ctx context.Context, arguments []byte) (any, error)

// Typed turns a function into a tool.
func Typed[A, R any](run func(context.Context, A) (R, error)) Tool {
	return func(ctx context.Context, arguments []byte) (any, error) {
		var args A
		if err := sonic.Unmarshal(arguments, &args); err != nil {
			return nil, err
		}
		result, err := run(ctx, args)
		return &result, err
	}
}

// Server has its tools by name, and their list ready as a JSON array.
type Server struct {
	Tools map[string]Tool
	List  string
}

// Main runs the server.
func (s *Server) Main() {
	launch.Main(s.serveStdio, func() http.Handler { return s })
}

// buffers is the memory of one call, which later calls reuse.
type buffers struct {
	body          bytes.Buffer
	result, reply []byte
}

var pool = sync.Pool{New: func() any { return new(buffers) }}

func (b *buffers) write(text string) { b.reply = append(b.reply, text...) }

func (s *Server) answer(ctx context.Context, message string, b *buffers) {
	var request struct {
		ID     sonic.NoCopyRawMessage `json:"id"`
		Method string                 `json:"method"`
		Params struct {
			Name      string                 `json:"name"`
			Arguments sonic.NoCopyRawMessage `json:"arguments"`
		} `json:"params"`
	}
	if sonic.UnmarshalString(message, &request) != nil || request.ID == nil {
		request.ID, request.Method = []byte("null"), ""
	}
	b.reply = append(append(b.reply[:0], `{"jsonrpc":"2.0","id":`...), request.ID...)
	switch tool := s.Tools[request.Params.Name]; {
	case request.Method == "tools/list":
		b.write(`,"result":{"resultType":"complete","ttlMs":0,"cacheScope":"public","tools":`)
		b.write(s.List)
	case request.Method == "tools/call" && tool != nil:
		b.write(`,"result":{"resultType":"complete",`)
		b.writeResult(tool(ctx, request.Params.Arguments))
	default:
		b.write(`,"error":{"code":-32600,"message":"invalid request"`)
	}
	b.write("}}\n")
}

func (b *buffers) writeResult(result any, err error) {
	b.result = b.result[:0]
	if err == nil {
		err = encoder.EncodeInto(&b.result, result, 0)
	}
	text := string(b.result)
	if err != nil {
		text = err.Error()
		b.write(`"isError":true`)
	} else {
		b.write(`"structuredContent":`)
		b.write(text)
	}
	b.write(`,"content":[{"type":"text","text":`)
	_ = encoder.EncodeInto(&b.reply, text, 0) // A string always encodes.
	b.write("}]")
}

// serveStdio runs each call on its own goroutine. Another goroutine writes
// the replies, and flushes when no more are waiting.
func (s *Server) serveStdio() error {
	replies, written := make(chan *buffers, 64), make(chan error)
	go func() {
		out := bufio.NewWriterSize(os.Stdout, 64<<10)
		for b := range replies {
			_, _ = out.Write(b.reply) // The last Flush reports any error.
			pool.Put(b)
			if len(replies) == 0 {
				_ = out.Flush()
			}
		}
		written <- out.Flush()
	}()
	var calls sync.WaitGroup
	in := bufio.NewScanner(os.Stdin)
	in.Buffer(make([]byte, 64<<10), maxRequestBytes)
	for in.Scan() {
		message := in.Text()
		calls.Go(func() {
			b := pool.Get().(*buffers)
			s.answer(context.Background(), message, b)
			replies <- b
		})
	}
	calls.Wait()
	close(replies)
	return errors.Join(in.Err(), <-written)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b := pool.Get().(*buffers)
	defer pool.Put(b)
	b.body.Reset()
	if _, err := b.body.ReadFrom(io.LimitReader(r.Body, maxRequestBytes)); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.answer(r.Context(), b.body.String(), b)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(b.reply)))
	_, _ = w.Write(b.reply) // A client that has left needs no answer.
}
