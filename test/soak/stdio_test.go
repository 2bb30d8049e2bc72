package soak

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestStdio(t *testing.T) {
	s := newSoak(t)
	s.measure(t, s.stdioSession)
}

// stdioSession sends requests down one pair of pipes, without waiting for their
// replies. A request that is to be dropped gets a connection of its own.
func (s *soak) stdioSession(ctx context.Context, stateless bool, requests []request) error {
	var replies map[int64][]string
	err := s.overPipes(ctx, func(in, out *os.File) error {
		read := make(chan error, 1)
		go func() {
			var err error
			replies, err = collect(out)
			read <- err
		}()
		err := s.write(ctx, in, stateless, requests)
		return errors.Join(err, in.Close(), <-read)
	})
	if err != nil {
		return err
	}
	if !stateless {
		requests = append(requests, request{&kind{name: "initialize", want: "protocolVersion"}, 0})
	}
	for _, r := range requests {
		if r.outcome == answeredNoID && replies[r.n] == nil {
			i := slices.IndexFunc(replies[noID], func(reply string) bool { return strings.Contains(reply, r.want) })
			if i >= 0 {
				replies[r.n] = []string{replies[noID][i]}
				replies[noID] = slices.Delete(replies[noID], i, i+1)
			}
		}
		err = errors.Join(err, r.check(replies[r.n]))
		delete(replies, r.n)
	}
	for _, extra := range replies {
		if len(extra) > 0 {
			err = errors.Join(err, fmt.Errorf("replies to no request: %.300q", extra))
		}
	}
	return err
}

func (s *soak) write(ctx context.Context, in io.Writer, stateless bool, requests []request) error {
	w := bufio.NewWriter(in)
	if !stateless {
		fmt.Fprintf(w, "%s\n%s\n", initialize, initialized)
	}
	for _, r := range requests {
		switch r.outcome {
		case cancelled:
			started := s.expectStart(r)
			fmt.Fprintln(w, r.encode(stateless))
			if err := errors.Join(w.Flush(), waitFor(ctx, started)); err != nil {
				return err
			}
			fmt.Fprintln(w, r.cancellation())
		case cancelledEarly:
			fmt.Fprintf(w, "%s\n%s\n", r.encode(stateless), r.cancellation())
		case dropped:
			if err := s.dropPipes(ctx, r); err != nil {
				return err
			}
		default:
			fmt.Fprintln(w, r.encode(stateless))
		}
	}
	return w.Flush()
}

// dropPipes is a client that dies with one call running and half of another sent.
func (s *soak) dropPipes(ctx context.Context, r request) error {
	running := request{&kind{method: "tools/call", tool: "wait", arguments: `{"n":#}`}, r.n}
	err := s.overPipes(ctx, func(in, out *os.File) error {
		started := s.expectStart(running)
		line := r.encode(true)
		_, err := io.WriteString(in, running.encode(true)+"\n"+line[:len(line)/2])
		return errors.Join(err, waitFor(ctx, started), out.Close(), in.Close())
	})
	if _, broken := errors.AsType[*os.PathError](err); broken && ctx.Err() == nil {
		return nil // Serve reports the pipe that broke.
	}
	return err
}

// overPipes runs client against a server over a pair of pipes, and waits for Serve to return.
func (s *soak) overPipes(ctx context.Context, client func(in, out *os.File) error) error {
	serverIn, in, inErr := os.Pipe()
	out, serverOut, outErr := os.Pipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	closeAll := func() {
		for _, file := range []*os.File{serverIn, in, out, serverOut} {
			file.Close()
		}
	}
	defer closeAll()
	defer context.AfterFunc(ctx, closeAll)()
	served := make(chan error, 1)
	go func() {
		served <- s.server.Serve(ctx, serverIn, serverOut)
		serverOut.Close()
	}()
	return errors.Join(client(in, out), <-served, ctx.Err())
}

func waitFor(ctx context.Context, started <-chan struct{}) error {
	select {
	case <-started:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("waiting for a handler to start: %w", ctx.Err())
	}
}

// collect reads all the replies, as lines or as server-sent events, and groups them by id.
func collect(r io.Reader) (map[int64][]string, error) {
	replies := map[int64][]string{}
	lines := bufio.NewScanner(r)
	for lines.Scan() {
		line := strings.TrimPrefix(lines.Text(), "data: ")
		if line == "" || line == ":" || line == "event: message" {
			continue
		}
		id, isReply, err := readReply(line)
		if err != nil {
			return nil, err
		}
		if isReply {
			replies[id] = append(replies[id], line)
		}
	}
	return replies, lines.Err()
}
