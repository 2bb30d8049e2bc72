package drive

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Budget ends a run at whichever of its limits comes first. One call is always made.
type Budget struct {
	Calls int
	Time  time.Duration
}

// run is one batch of calls. Request ids count from 0.
type run struct {
	workload Workload
	deadline time.Time
	// check is called with each reply, and with the part of it that follows the id.
	check func(reply, rest []byte) error
	// latencies has an element for each call that may be made.
	latencies []time.Duration
}

func (r *run) allows(id int) bool {
	return id == 0 || id < len(r.latencies) && time.Now().Before(r.deadline)
}

// transport carries out runs, and returns how many calls it made.
type transport interface {
	load(r *run) (calls int, err error)
}

type stdio struct {
	in       io.Writer
	out      *bufio.Reader
	inFlight int
}

func newStdio(p *process, inFlight int) *stdio {
	return &stdio{p.stdin, bufio.NewReaderSize(p.stdout, 1<<20), inFlight}
}

// load sends each request in a separate write, as separate callers would.
func (s *stdio) load(r *run) (calls int, err error) {
	start := time.Now()
	sentAt := make([]atomic.Int64, len(r.latencies))
	slots, pending := make(chan struct{}, s.inFlight), make(chan struct{}, s.inFlight)
	group, ctx := errgroup.WithContext(context.Background())
	go func() {
		defer close(pending)
		var line []byte
		for id := 0; r.allows(id); id++ {
			select {
			case slots <- struct{}{}:
			case <-ctx.Done():
				return
			}
			line = append(r.workload.appendMessage(line[:0], id), '\n')
			pending <- struct{}{}
			sentAt[id].Store(int64(time.Since(start)) + 1)
			if _, err := s.in.Write(line); err != nil {
				return // The reader finds that the server has gone.
			}
		}
	}()
	group.Go(func() error {
		for range pending {
			reply, err := s.out.ReadSlice('\n')
			if err != nil {
				return fmt.Errorf("reading a reply: %w", err)
			}
			id, rest, err := split(reply)
			if err != nil {
				return err
			}
			if id < 0 || id >= len(sentAt) || sentAt[id].Load() == 0 {
				return fmt.Errorf("an unexpected reply with id %d", id)
			}
			r.latencies[id] = time.Since(start) - time.Duration(sentAt[id].Swap(0))
			if err := r.check(reply, rest); err != nil {
				return err
			}
			calls++
			<-slots
		}
		return nil
	})
	err = group.Wait()
	return calls, err
}

// connections are kept alive, each with one request at a time. Requests are
// written directly, without http.Client, to leave more CPU for the server.
type connections []net.Conn

func dial(ctx context.Context, p *process, count int) (connections, error) {
	var address string
	select {
	case address = <-p.log.address:
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for the server's address: %w", ctx.Err())
	}
	all := make(connections, count)
	for i := range all {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		all[i] = conn
	}
	return all, nil
}

func (all connections) load(r *run) (int, error) {
	var ids, calls atomic.Int64
	var group errgroup.Group
	for _, conn := range all {
		group.Go(func() error {
			c := caller{conn: conn, in: bufio.NewReaderSize(conn, 64<<10)}
			for id := int(ids.Add(1) - 1); r.allows(id); id = int(ids.Add(1) - 1) {
				start := time.Now()
				reply, err := c.post(r.workload, id)
				if err != nil {
					return err
				}
				r.latencies[calls.Add(1)-1] = time.Since(start)
				got, rest, err := split(reply)
				if err != nil || got != id {
					return fmt.Errorf("request %d got the reply %.300s", id, reply)
				}
				if err := r.check(reply, rest); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return int(calls.Load()), err
}

type caller struct {
	conn             net.Conn
	in               *bufio.Reader
	message, request []byte
	body             bytes.Buffer
}

func (c *caller) post(w Workload, id int) ([]byte, error) {
	c.message = w.appendMessage(c.message[:0], id)
	c.request = fmt.Appendf(c.request[:0], "POST /mcp HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n"+
		"Accept: application/json, text/event-stream\r\nMcp-Protocol-Version: %s\r\nMcp-Method: %s\r\nMcp-Name: %s\r\n"+
		"Content-Length: %d\r\n\r\n%s", c.conn.RemoteAddr(), revision, w.method, w.tool, len(c.message), c.message)
	if _, err := c.conn.Write(c.request); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(c.in, nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	c.body.Reset()
	_, err = c.body.ReadFrom(response.Body)
	return c.body.Bytes(), err
}
