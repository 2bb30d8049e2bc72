package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/internal/contract"
)

func (s Spec) readURL(ctx context.Context, address string) (*contract.Contract, error) {
	return s.readServer(ctx, func(ctx context.Context) (*Session, error) { return s.ConnectURL(ctx, address) })
}

// ConnectURL connects to a server over HTTP.
func (s Spec) ConnectURL(ctx context.Context, address string) (*Session, error) {
	if !hasScheme(address) {
		return nil, fmt.Errorf("%q has no scheme; write a server's URL as http://%[1]s", address)
	}
	endpoint, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	conn := s.newHTTPConn(endpoint)
	session := s.newSession(conn, conn.explain)
	if session.discover(ctx) {
		return session, nil
	}
	err = session.initialize(ctx)
	switch {
	case err == nil:
		if s.Client.Elicit != nil && conn.sessionID.Load() != nil {
			conn.listen(ctx)
		}
		return session, nil
	case session.answered || ctx.Err() != nil:
	case strings.HasSuffix(endpoint.Path, "/sse"):
		session.Close()
		return s.connectSSE(ctx, endpoint)
	case errors.Is(err, errNotFound) && !strings.HasSuffix(endpoint.Path, "/mcp"):
		err = fmt.Errorf("%w; check the URL's path, which for most servers ends in /mcp", err)
	}
	return nil, session.Fail(err)
}

// connectSSE uses the HTTP+SSE transport of 2024-11-05, whose servers refuse a POST to their URL.
func (s Spec) connectSSE(ctx context.Context, endpoint *url.URL) (*Session, error) {
	conn := s.newHTTPConn(endpoint)
	// The stream outlives ctx, which limits only the time that it takes to connect.
	connecting, cancel := withTimeout(ctx, s.timeout())
	defer cancel()
	keep := context.AfterFunc(connecting, func() { conn.cancel(context.Cause(connecting)) })
	err := conn.openSSE()
	keep()
	if err != nil {
		conn.cancel(err)
		return nil, conn.explain(context.Cause(conn.ctx))
	}
	session := s.newSession(conn, conn.explain)
	if err := session.initialize(ctx); err != nil {
		return nil, session.Fail(err)
	}
	return session, nil
}

// openSSE opens the stream of HTTP+SSE, whose first event says where to post.
func (c *httpConn) openSSE() error {
	body, err := c.openStream(c.ctx, "")
	if err != nil {
		return err
	}
	context.AfterFunc(c.ctx, func() { body.Close() })
	var events eventReader
	events.open(body)
	if !events.next() || events.name != "endpoint" {
		return errors.New("the server's stream does not start with an endpoint event")
	}
	c.postURL, err = c.endpoint.Parse(strings.TrimSpace(string(events.data)))
	if err != nil {
		return err
	}
	go func() {
		_, err := c.receiveEvents(&events, "")
		c.cancel(cmp.Or(err, events.lines.Err(), errNoReply))
	}()
	return nil
}

// listen opens the session's GET stream, where a server of an older revision may send its questions.
func (c *httpConn) listen(ctx context.Context) {
	opened := make(chan struct{})
	go func() {
		body, err := c.openStream(c.ctx, "")
		close(opened)
		if err == nil {
			_ = c.followStream(c.ctx, body, "") // The stream is optional.
		}
	}()
	select {
	case <-opened:
	case <-ctx.Done():
	case <-time.After(time.Second): // Some servers send no headers before their first event.
	}
}
