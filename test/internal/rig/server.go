package rig

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// Initialize is the params of an initialize request.
const Initialize = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`

// A Server is a running server process that is sent one request at a time. Requests
// are sent exactly as written, even invalid ones, which no client library would allow.
type Server struct {
	process *exec.Cmd
	stdin   io.WriteCloser
	stdout  *bufio.Reader
	stderr  strings.Builder
}

// Start serves one package until the test ends.
func (p Program) Start(tb testing.TB, name, profile string) *Server {
	tb.Helper()
	s := &Server{process: testenv.Command(tb, "", string(p), name, "--profile", profile)}
	s.process.Stderr = &s.stderr
	var stdout io.Reader
	var err error
	if s.stdin, err = s.process.StdinPipe(); err != nil {
		tb.Fatal(err)
	}
	if stdout, err = s.process.StdoutPipe(); err != nil {
		tb.Fatal(err)
	}
	if err := s.process.Start(); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(s.stop)
	s.stdout = bufio.NewReader(stdout)
	s.Send(tb, "initialize", Initialize)
	return s
}

func (s *Server) stop() {
	_ = s.stdin.Close()
	_ = s.process.Wait() // The end of the test kills it.
}

// Send returns the whole JSON-RPC reply to a request.
func (s *Server) Send(tb testing.TB, method, params string) *jsontree.Value {
	tb.Helper()
	_, sendErr := fmt.Fprintf(s.stdin, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	line, readErr := s.stdout.ReadBytes('\n')
	if err := cmp.Or(sendErr, readErr); err != nil {
		s.stop()
		tb.Fatalf("%s %s: %v\n%.4000s", method, params, err, &s.stderr)
	}
	reply, err := jsontree.Parse(line)
	if err != nil {
		tb.Fatalf("%s %s: %v in %s", method, params, err, line)
	}
	return reply
}

// Outcome is the way that a request ended.
type Outcome string

// The outcomes, as golden files mark them.
const (
	Success       Outcome = "="
	ToolError     Outcome = "!"
	ProtocolError Outcome = "?"
)

// A Reply is the answer to a request.
type Reply struct {
	Outcome    Outcome
	Text       string
	Structured *jsontree.Value
}

// Refusal returns the JSON-RPC error in a reply, and whether there is one.
func Refusal(reply *jsontree.Value) (Reply, bool) {
	failure := reply.Get("error")
	if failure == nil {
		return Reply{}, false
	}
	return Reply{Outcome: ProtocolError, Text: failure.Get("code").String() + " " + failure.Get("message").Text()}, true
}

// Call calls a tool. If arguments is empty, the request has no "arguments" member.
func (s *Server) Call(tb testing.TB, tool, arguments string) Reply {
	tb.Helper()
	if arguments != "" {
		arguments = `,"arguments":` + arguments
	}
	return ToolReply(s.Send(tb, "tools/call", `{"name":`+jsontree.Quote(tool)+arguments+"}"))
}

// ToolReply reads the JSON-RPC reply to a call. Its text blocks are joined by line breaks.
func ToolReply(reply *jsontree.Value) Reply {
	if refusal, ok := Refusal(reply); ok {
		return refusal
	}
	result := reply.Get("result")
	var texts []string
	for _, block := range result.Get("content").Items() {
		texts = append(texts, block.Get("text").Text())
	}
	outcome := Success
	if result.Get("isError").IsTrue() {
		outcome = ToolError
	}
	return Reply{outcome, strings.Join(texts, "\n"), result.Get("structuredContent")}
}

// Tools returns the listed tools by name.
func (s *Server) Tools(tb testing.TB) map[string]*jsontree.Value {
	tb.Helper()
	tools := map[string]*jsontree.Value{}
	for params := "{}"; ; {
		page := s.Send(tb, "tools/list", params).Get("result")
		for _, tool := range page.Get("tools").Items() {
			tools[tool.Get("name").Text()] = tool
		}
		if !page.Has("nextCursor") {
			return tools
		}
		params = `{"cursor":` + page.Get("nextCursor").String() + "}"
	}
}
