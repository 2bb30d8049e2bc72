// Package floor is the smallest server that does the benchmark's work, written by
// hand on the standard library. It is not a real MCP server: it answers tools/list and
// tools/call, and ignores headers, versions and capabilities.
package floor

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"sync"

	"github.com/mcpgen/mcpgen/bench/internal/launch"
)

const maxRequestBytes = 16 << 20

// Tool takes arguments and gives a result, both as JSON.
type Tool func(ctx context.Context, arguments []byte) ([]byte, error)

// Typed turns a function into a tool.
func Typed[A, R any](run func(context.Context, A) (R, error)) Tool {
	return func(ctx context.Context, arguments []byte) ([]byte, error) {
		var args A
		if err := json.Unmarshal(arguments, &args); err != nil {
			return nil, err
		}
		if err := check(&args); err != nil {
			return nil, err
		}
		result, err := run(ctx, args)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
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

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (s *Server) answer(ctx context.Context, message []byte, reply *bytes.Buffer) {
	var request struct {
		ID     json.RawMessage `json:"id"`
		Method string          `json:"method"`
		Params struct {
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments"`
		} `json:"params"`
	}
	if json.Unmarshal(message, &request) != nil || request.ID == nil {
		request.ID, request.Method = []byte("null"), ""
	}
	reply.Reset()
	reply.WriteString(`{"jsonrpc":"2.0","id":`)
	reply.Write(request.ID)
	switch tool := s.Tools[request.Params.Name]; {
	case request.Method == "tools/list":
		reply.WriteString(`,"result":{"resultType":"complete","ttlMs":0,"cacheScope":"public","tools":`)
		reply.WriteString(s.List)
	case request.Method == "tools/call" && tool != nil:
		reply.WriteString(`,"result":{"resultType":"complete",`)
		result, err := tool(ctx, request.Params.Arguments)
		writeResult(reply, result, err)
	default:
		reply.WriteString(`,"error":{"code":-32600,"message":"invalid request"`)
	}
	reply.WriteString("}}\n")
}

func writeResult(reply *bytes.Buffer, result []byte, err error) {
	text := string(result)
	if err != nil {
		text = err.Error()
		reply.WriteString(`"isError":true`)
	} else {
		reply.WriteString(`"structuredContent":`)
		reply.Write(result)
	}
	quoted, _ := json.Marshal(text) // A string always encodes.
	reply.WriteString(`,"content":[{"type":"text","text":`)
	reply.Write(quoted)
	reply.WriteString("}]")
}

// serveStdio runs each call on its own goroutine. Another goroutine writes
// the replies, and flushes when no more are waiting.
func (s *Server) serveStdio() error {
	replies, written := make(chan *bytes.Buffer, 64), make(chan error)
	go func() {
		out := bufio.NewWriterSize(os.Stdout, 64<<10)
		for reply := range replies {
			_, _ = out.Write(reply.Bytes()) // The last Flush reports any error.
			buffers.Put(reply)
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
		message := bytes.Clone(in.Bytes())
		calls.Go(func() {
			reply := buffers.Get().(*bytes.Buffer)
			s.answer(context.Background(), message, reply)
			replies <- reply
		})
	}
	calls.Wait()
	close(replies)
	return errors.Join(in.Err(), <-written)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(io.LimitReader(r.Body, maxRequestBytes)); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.answer(r.Context(), buffer.Bytes(), buffer) // answer copies what it needs before it overwrites the buffer.
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(buffer.Len()))
	_, _ = w.Write(buffer.Bytes()) // A client that has left needs no answer.
}
