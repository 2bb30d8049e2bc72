package runtime

import (
	"context"
	"flag"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/mcpgen/mcpgen/runtime/internal/httpheader"
	"github.com/mcpgen/mcpgen/runtime/internal/listener"
	"github.com/mcpgen/mcpgen/runtime/internal/signer"
)

// The environment variables that Run reads.
const (
	tokenVariable = "MCP_BEARER_TOKEN"
	keyVariable   = "MCP_SIGNING_KEY"
)

// Main parses the command line and calls [Run], and exits with a message if that
// fails. Flags that the program has added to [flag.CommandLine] are parsed too.
// A program that needs them earlier calls [Options.RegisterAllFlags] and
// [flag.Parse] itself, and Main then leaves the command line alone.
func Main(opts Options, routers ...Router) {
	if !flag.Parsed() {
		opts.RegisterAllFlags(flag.CommandLine)
		flag.Parse()
		if flag.NArg() > 0 {
			fmt.Fprintf(os.Stderr, "unexpected argument %q\n", flag.Arg(0))
			flag.Usage()
			os.Exit(2)
		}
	}
	if err := Run(context.Background(), opts, routers...); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", flag.CommandLine.Name(), err)
		os.Exit(1)
	}
}

// Run serves the routers over stdio, or over HTTP at /mcp if opts.HTTP is set. It
// stops at the end of input, at SIGINT or SIGTERM, or when ctx ends, and then
// lets the calls in flight finish.
//
// Unless opts has them, it takes a static bearer token from the environment
// variable MCP_BEARER_TOKEN, and the signing key from MCP_SIGNING_KEY.
func Run(ctx context.Context, opts Options, routers ...Router) error {
	server, err := NewServer(opts, routers...)
	if err != nil {
		return err
	}
	return server.Run(ctx)
}

// Run is like the function [Run], for a program that needs the server as well, to
// call [Server.Add] for example. It may set the token and the signing key from the
// environment, so call it once, before the server handles any request.
func (s *Server) Run(ctx context.Context) error {
	defer s.stopTasks()
	if err := s.readEnvironment(); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	if s.opts.HTTP == "" {
		return s.ServeStdio(ctx)
	}
	address, err := s.opts.listenAddress()
	if err != nil {
		return err
	}
	l, err := listener.Listen(ctx, address)
	if err != nil {
		return err
	}
	s.opts.Logger.Info("serving MCP", "url", "http://"+l.Addr().String()+endpointPath)
	return s.ServeListener(ctx, l)
}

// readEnvironment sets the token and the signing key, if the options lack them.
func (s *Server) readEnvironment() error {
	token, key := strings.TrimSpace(os.Getenv(tokenVariable)), strings.TrimSpace(os.Getenv(keyVariable))
	if token != "" && s.opts.Verifier == nil && s.opts.HTTP != "" {
		s.opts.Verifier = StaticToken(token)
	}
	if key != "" && len(s.opts.SigningKey) == 0 {
		s.opts.SigningKey = []byte(key)
		s.signer, s.sessions.RememberEnded = signer.New(s.opts.SigningKey), true
	}
	return s.opts.check()
}

// listenAddress completes Options.HTTP, and refuses an address that would expose an unauthenticated server.
func (o *Options) listenAddress() (string, error) {
	address := o.HTTP
	if _, err := strconv.ParseUint(address, 10, 16); err == nil {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	switch {
	case err != nil:
		return "", fmt.Errorf("the HTTP address must be like :8080 or 127.0.0.1:8080: %w", err)
	case host == "":
		return net.JoinHostPort("127.0.0.1", port), nil
	case httpheader.IsLoopback(host) || o.Verifier != nil || o.AllowUnauthenticated:
		return address, nil
	}
	return "", fmt.Errorf("anyone who can reach %s could call every tool: set %s or Options.Verifier, or pass --allow-unauthenticated",
		address, tokenVariable)
}
