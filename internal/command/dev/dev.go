// Package dev serves a main package over stdio and reloads it on each save, for mcpgen dev.
//
// The host talks to a proxy, which passes messages to and from the server's
// process. A reloader builds each new version and hands its process to the proxy.
package dev

import (
	"bufio"
	"context"
	"io"
	"log"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/internal/generate"
)

// finishGrace is how long a server gets to finish its calls after the host has closed stdin.
// It is a little longer than the runtime's default grace period.
const finishGrace = 12 * time.Second

// Options say what to serve.
type Options struct {
	Dir     string // an absolute path, where the go command and the server run
	Package string
	Args    []string // the server's arguments

	Stdin  io.Reader // messages from the host
	Stdout io.Writer // messages to the host
	Stderr io.Writer // shared with the server, so it must be safe for concurrent use
}

// Run serves until the host closes Stdin or ctx ends. Every process that it started has exited when it returns.
func Run(ctx context.Context, opts Options) error {
	opts.Package = generate.WholePackages(opts.Dir, []string{opts.Package})[0]
	abandon := abandonAfter(ctx)
	logger := log.New(abandonable{opts.Stderr, abandon}, "mcpgen dev: ", 0)
	watcher, err := newWatcher(logger)
	if err != nil {
		return err
	}
	defer watcher.close()
	// If this fails, as for a wrong package name, there is nothing to watch.
	project, err := listProject(ctx, opts.Dir, opts.Package)
	if err != nil {
		return err
	}
	proxy := newProxy(abandonable{opts.Stdout, abandon}, logger)
	r := &reloader{opts: opts, log: logger, proxy: proxy, watcher: watcher}

	building, stopBuilding := context.WithCancel(ctx)
	defer stopBuilding()
	var builder sync.WaitGroup
	r.mu.Lock() // The host's first request waits for the first build.
	builder.Go(func() {
		r.load(building, project)
		r.mu.Unlock()
		for watcher.wait(building) {
			r.reload(building)
		}
	})

	hostGone := make(chan struct{})
	go func() {
		defer close(hostGone)
		for lines := bufio.NewReader(opts.Stdin); ; {
			line, err := readLine(lines)
			if err != nil {
				return
			}
			r.ensureServer(building)
			proxy.fromHost(line)
		}
	}()
	select {
	case <-hostGone:
	case <-ctx.Done():
	}

	stopBuilding()
	builder.Wait()
	r.close(ctx)
	return nil
}
