package soak

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
)

func TestHTTP(t *testing.T) {
	s := newSoak(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	served := make(chan error, 1)
	go func() { served <- s.server.ServeListener(t.Context(), listener) }()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	session := func(ctx context.Context, stateless bool, requests []request) error {
		c := &httpClient{soak: s, address: listener.Addr().String()}
		c.transport.DialContext = dial
		defer c.transport.CloseIdleConnections()
		return c.run(ctx, stateless, requests)
	}
	// The listener's own goroutines must have started before goroutines are counted.
	if err := session(t.Context(), false, nil); err != nil {
		t.Fatal(err)
	}
	s.measure(t, session)
}

// dial makes connections that end with a reset, so that a long run does not use up the ports.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return conn, conn.(*net.TCPConn).SetLinger(0)
}

type httpClient struct {
	soak      *soak
	address   string
	transport http.Transport
	session   string // empty in the stateless revision
}

func (c *httpClient) run(ctx context.Context, stateless bool, requests []request) error {
	if !stateless {
		if _, err := c.send(ctx, http.MethodPost, initialize, nil); err != nil {
			return err
		}
		if _, err := c.send(ctx, http.MethodPost, initialized, nil); err != nil {
			return err
		}
	}
	for _, r := range requests {
		replies, err := c.perform(ctx, r)
		if err != nil {
			return fmt.Errorf("request %d (%s): %w", r.n, r.name, err)
		}
		own := replies[r.n]
		delete(replies, r.n)
		if r.outcome == answeredNoID {
			own = append(own, replies[noID]...)
			delete(replies, noID)
		}
		if len(replies) > 0 {
			return fmt.Errorf("request %d (%s) got replies to others: %v", r.n, r.name, replies)
		}
		if err := r.check(own); err != nil {
			return err
		}
	}
	if stateless {
		return nil
	}
	_, err := c.send(ctx, http.MethodDelete, "", nil)
	return err
}

func (c *httpClient) perform(ctx context.Context, r request) (map[int64][]string, error) {
	body := r.encode(c.session == "")
	switch r.outcome {
	case dropped:
		return nil, c.drop(ctx, body)
	case cancelled:
		return c.sendAndCancel(ctx, r, c.soak.expectStart(r))
	case cancelledEarly:
		now := make(chan struct{})
		close(now)
		return c.sendAndCancel(ctx, r, now)
	default:
		return c.send(ctx, http.MethodPost, body, r.kind)
	}
}

// sendAndCancel cancels as the revision says: with a notification in a session, and otherwise by disconnecting.
func (c *httpClient) sendAndCancel(ctx context.Context, r request, when <-chan struct{}) (map[int64][]string, error) {
	connected, disconnect := context.WithCancel(ctx)
	defer disconnect()
	var cancelling sync.WaitGroup
	var cancelErr error
	cancelling.Go(func() {
		cancelErr = waitFor(ctx, when)
		if c.session == "" {
			disconnect()
		} else if cancelErr == nil {
			_, cancelErr = c.send(ctx, http.MethodPost, r.cancellation(), nil)
		}
	})
	replies, err := c.send(connected, http.MethodPost, r.encode(c.session == ""), r.kind)
	cancelling.Wait()
	if c.session == "" && errors.Is(err, context.Canceled) {
		err = nil
	}
	return replies, errors.Join(err, cancelErr)
}

// drop sends half a request, and disconnects.
func (c *httpClient) drop(ctx context.Context, body string) error {
	conn, err := dial(ctx, "tcp", c.address)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n"+
		"Accept: application/json\r\nContent-Length: %d\r\n\r\n%s",
		c.address, len(body), body[:len(body)/2])
	return errors.Join(err, conn.Close())
}

// send sends one message. kind is nil for a message that only manages the session, such as initialize.
func (c *httpClient) send(ctx context.Context, method, body string, kind *kind) (map[int64][]string, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+c.address+"/mcp", strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if c.session != "" {
		request.Header.Set("Mcp-Session-Id", c.session)
		request.Header.Set("Mcp-Protocol-Version", "2025-11-25")
	} else if kind != nil {
		request.Header.Set("Mcp-Protocol-Version", "2026-07-28")
		request.Header.Set("Mcp-Method", kind.method)
		request.Header.Set("Mcp-Name", kind.tool)
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if kind == nil && response.StatusCode >= http.StatusMultipleChoices {
		text, _ := io.ReadAll(response.Body)
		return nil, fmt.Errorf("%s %s: %s %s", method, body, response.Status, text)
	}
	if body == initialize {
		c.session = response.Header.Get("Mcp-Session-Id")
	}
	return collect(response.Body)
}
