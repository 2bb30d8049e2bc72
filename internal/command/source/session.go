package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpgen/mcpgen/internal/command/jsonrpc"
	"github.com/mcpgen/mcpgen/internal/command/process"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

const (
	// statelessRevision is the revision in which each request carries the client's capabilities.
	statelessRevision = "2026-07-28"
	// handshakeRevision is the newest revision that starts with initialize.
	handshakeRevision = "2025-11-25"

	methodElicit = "elicitation/create"
	clientInfo   = `{"name":"mcpgen","version":"1"}`
)

// Client is what mcpgen offers a server. The zero value offers nothing.
// Its functions are called by [Session.Request] while that waits for a reply.
type Client struct {
	Capabilities *jsontree.Value
	// Notify receives the server's notifications.
	Notify func(method string, params *jsontree.Value)
	// Elicit returns the result for an elicitation/create request. Other requests are refused.
	Elicit func(ctx context.Context, params *jsontree.Value) (*jsontree.Value, error)
}

// connection carries JSON-RPC messages.
type connection interface {
	Read(context.Context) (jsonrpc.Message, error)
	Write(context.Context, jsonrpc.Message) error
	Close() error
}

// Session is a connection to a running server. It sends one request at a time.
//
// It does not use the SDK's client, whose types would reorder keys, round
// numbers, drop the invalid tools that lint must see, and reject tasks.
type Session struct {
	client  Client
	timeout time.Duration
	conn    connection
	// explain adds what the transport knows to an error, once conn is closed.
	explain func(error) error

	ctx      context.Context // ends when conn can no longer be read, with the reason as its cause
	end      context.CancelCauseFunc
	incoming chan jsonrpc.Message

	lastID   int
	answered bool // a request has succeeded
	revision string
	offered  *jsontree.Value            // the server's capabilities
	schemas  map[string]*jsontree.Value // the input schema of each listed tool
}

func (s Spec) newSession(conn connection, explain func(error) error) *Session {
	session := &Session{
		client: s.Client, timeout: s.timeout(), conn: conn, explain: explain,
		incoming: make(chan jsonrpc.Message), schemas: map[string]*jsontree.Value{},
	}
	session.client.Capabilities = cmp.Or(s.Client.Capabilities, jsontree.NewObject())
	session.ctx, session.end = context.WithCancelCause(context.Background())
	go func() {
		for session.ctx.Err() == nil {
			message, err := conn.Read(session.ctx)
			if err != nil {
				session.end(err)
				return
			}
			session.deliver(message)
		}
	}()
	return session
}

func (s *Session) deliver(message jsonrpc.Message) {
	select {
	case s.incoming <- message:
	case <-s.ctx.Done():
	}
}

// Close ends the session, and stops the server if mcpgen started it. It may be called twice.
func (s *Session) Close() {
	_ = s.conn.Close() // The work is done, so a failure to say goodbye does not matter.
	s.end(nil)
}

// Fail closes the session, and returns err with what is known of its cause,
// such as the server's exit status and the end of its stderr.
func (s *Session) Fail(err error) error {
	s.Close()
	return s.explain(err)
}

// discover reports whether the server speaks the stateless revision, and if so selects it.
func (s *Session) discover(ctx context.Context) bool {
	// Some older servers never answer an unknown method, so half of the time is kept for initialize.
	ctx, cancel := context.WithTimeout(ctx, s.timeout/2)
	defer cancel()
	s.revision = statelessRevision
	result, err := s.Request(ctx, "server/discover", jsontree.NewObject())
	if err != nil || !slices.Contains(result.Get("supportedVersions").Strings(), statelessRevision) {
		s.revision = ""
		return false
	}
	s.offered = result.Get("capabilities")
	return true
}

func (s *Session) initialize(ctx context.Context) error {
	result, err := s.Request(ctx, "initialize", jsontree.NewObject().
		Set("protocolVersion", jsontree.NewString(handshakeRevision)).
		Set("capabilities", s.client.Capabilities).
		Set("clientInfo", jsontree.MustParse(clientInfo)))
	if err != nil {
		return err
	}
	s.revision, s.offered = result.Get("protocolVersion").Text(), result.Get("capabilities")
	if conn, ok := s.conn.(*httpConn); ok {
		conn.revision.Store(&s.revision)
	}
	return s.write(ctx, &jsonrpc.Request{Method: "notifications/initialized"})
}

// Request sends a request and returns its result. An error reply is wrapped as
// a *jsonrpc.Error. The timeout starts again whenever the server reports
// progress, and does not run while the client answers a question.
func (s *Session) Request(ctx context.Context, method string, params *jsontree.Value) (*jsontree.Value, error) {
	if s.revision == statelessRevision {
		params = params.Clone()
		params.Set("_meta", cmp.Or(params.Get("_meta"), jsontree.NewObject()).
			Set("io.modelcontextprotocol/protocolVersion", jsontree.NewString(statelessRevision)).
			Set("io.modelcontextprotocol/clientInfo", jsontree.MustParse(clientInfo)).
			Set("io.modelcontextprotocol/clientCapabilities", s.client.Capabilities))
		ctx = withHeaders(ctx, requestHeaders(method, params, s.schemas[params.Get("name").Text()]))
	}
	s.lastID++
	id := jsonrpc.ID(strconv.Itoa(s.lastID))
	reply, err := s.exchange(ctx, &jsonrpc.Request{ID: id, Method: method, Params: json.RawMessage(params.String())})
	if err != nil {
		if method == "tools/call" {
			s.cancelLast(ctx)
		}
		return nil, err
	}
	if reply.Error != nil {
		return nil, fmt.Errorf("%s: %w", method, reply.Error)
	}
	s.answered = true
	result, err := parseMessagePart(reply.Result)
	if err != nil {
		return nil, fmt.Errorf("the result of %s is invalid JSON: %w", method, err)
	}
	return result, nil
}

// exchange sends a request, and handles the server's other messages until the reply arrives.
func (s *Session) exchange(ctx context.Context, request *jsonrpc.Request) (*jsonrpc.Response, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	// Over HTTP, Write may not return until the reply is ready, and questions can come before that.
	go func() {
		if err := s.conn.Write(ctx, request); err != nil {
			fail(err)
		}
	}()
	timer := time.NewTimer(s.timeout)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-s.ctx.Done():
			return nil, context.Cause(s.ctx)
		case <-timer.C:
			return nil, timeoutError(s.timeout)
		case message := <-s.incoming:
			switch message := message.(type) {
			case *jsonrpc.Response:
				if message.ID == request.ID {
					return message, nil
				}
			case *jsonrpc.Request:
				if err := s.handle(ctx, message); err != nil {
					return nil, err
				}
				if message.Method == "notifications/progress" || message.Method == methodElicit {
					timer.Reset(s.timeout)
				}
			}
		}
	}
}

// handle passes a notification or a request from the server to the client.
func (s *Session) handle(ctx context.Context, request *jsonrpc.Request) error {
	params, _ := parseMessagePart(request.Params) // Parameters that cannot be read count as absent.
	if !request.IsCall() {
		if s.client.Notify != nil {
			s.client.Notify(request.Method, params)
		}
		return nil
	}
	reply := &jsonrpc.Response{ID: request.ID}
	switch {
	case request.Method == "ping":
		reply.Result = json.RawMessage("{}")
	case request.Method != methodElicit || s.client.Elicit == nil:
		reply.Error = &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "mcpgen does not support " + request.Method}
	default:
		result, err := s.client.Elicit(ctx, params)
		if err != nil {
			return err
		}
		reply.Result = json.RawMessage(result.String())
	}
	return s.write(ctx, reply)
}

// cancelLast tells the server that mcpgen has stopped waiting for the last request.
func (s *Session) cancelLast(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), process.ExitGrace)
	defer cancel()
	params := fmt.Appendf(nil, `{"requestId":%d}`, s.lastID)
	_ = s.write(ctx, &jsonrpc.Request{Method: "notifications/cancelled", Params: params}) // The server may be gone.
}

// write sends a message that gets no reply.
func (s *Session) write(ctx context.Context, message jsonrpc.Message) error {
	ctx, cancel := withTimeout(ctx, s.timeout)
	defer cancel()
	err := s.conn.Write(ctx, message)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// parseMessagePart parses a result or parameters. Invalid Unicode becomes
// U+FFFD: a server in JavaScript sends it when it cuts a string inside an emoji.
func parseMessagePart(raw json.RawMessage) (*jsontree.Value, error) {
	valid, err := jsontext.AppendFormat(nil, raw, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return jsontree.Parse(valid)
}

func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, timeout, timeoutError(timeout))
}

func timeoutError(timeout time.Duration) error {
	return errors.New("timed out after " + timeout.String() + "; --timeout gives a slow server longer")
}
