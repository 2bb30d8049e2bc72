// Package iolimit shows what reading and writing alone cost. Its server parses
// nothing and runs no tool: it copies the request's id into a constant reply.
// It understands only the requests that the benchmark sends.
package iolimit

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"sync"

	"github.com/mcpgen/mcpgen/bench/internal/launch"
)

const opening = `{"jsonrpc":"2.0","id":`

// Server holds the result objects that it sends.
type Server struct {
	// Calls is keyed by the name of the tool.
	Calls map[string]string
	List  string
}

// Main runs the server.
func (s *Server) Main() {
	launch.Main(s.serveStdio, func() http.Handler { return s })
}

func (s *Server) answer(request []byte, reply io.Writer) {
	id, rest, _ := bytes.Cut(bytes.TrimPrefix(request, []byte(opening)), []byte(","))
	result := s.List
	if rest, ok := bytes.CutPrefix(rest, []byte(`"method":"tools/call","params":{"name":"`)); ok {
		name, _, _ := bytes.Cut(rest, []byte(`"`))
		result = s.Calls[string(name)]
	}
	// A failed write shows when the output is flushed.
	_, _ = reply.Write(request[:len(opening)+len(id)])
	for _, part := range [...]string{`,"result":`, result, "}\n"} {
		_, _ = io.WriteString(reply, part)
	}
}

// serveStdio uses one goroutine, and flushes when no more requests are waiting.
func (s *Server) serveStdio() error {
	in, out := bufio.NewReaderSize(os.Stdin, 64<<10), bufio.NewWriterSize(os.Stdout, 64<<10)
	for {
		request, err := in.ReadSlice('\n')
		if errors.Is(err, io.EOF) {
			return out.Flush()
		}
		if err != nil {
			return err
		}
		s.answer(request, out)
		if in.Buffered() == 0 {
			_ = out.Flush() // The last Flush reports any error.
		}
	}
}

type buffers struct{ body, reply bytes.Buffer }

var pool = sync.Pool{New: func() any { return new(buffers) }}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b := pool.Get().(*buffers)
	defer pool.Put(b)
	b.body.Reset()
	b.reply.Reset()
	if _, err := b.body.ReadFrom(r.Body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.answer(b.body.Bytes(), &b.reply)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(b.reply.Len()))
	_, _ = w.Write(b.reply.Bytes()) // A client that has left needs no answer.
}
