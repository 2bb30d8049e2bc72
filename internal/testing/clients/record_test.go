package clients

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// teeArgument makes the test program act as a proxy between a client and a
// stdio server, and copy their messages into a folder.
const teeArgument = "tee-stdio"

func TestMain(m *testing.M) {
	if len(os.Args) < 4 || os.Args[1] != teeArgument {
		goleak.VerifyTestMain(m)
		return
	}
	if err := tee(os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func tee(dir string, command []string) error {
	prefix := filepath.Join(dir, strconv.Itoa(os.Getpid()))
	sent, sentErr := os.Create(prefix + ".sent")
	received, receivedErr := os.Create(prefix + ".received")
	if err := errors.Join(sentErr, receivedErr); err != nil {
		return err
	}
	server := exec.Command(command[0], command[1:]...)
	server.Stdin, server.Stdout, server.Stderr = io.TeeReader(os.Stdin, sent), io.MultiWriter(received, os.Stdout), os.Stderr
	return server.Run()
}

// endpoint is a way to reach a new server: a command or a URL.
type endpoint struct {
	Command []string `json:"command,omitempty"`
	URL     string   `json:"url,omitempty"`
	// recorded returns the messages that were exchanged. Call it once the client has closed.
	recorded func() []*exchange
}

func overStdio(t *testing.T, command []string) endpoint {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	return endpoint{
		Command: append([]string{self, teeArgument, dir}, command...),
		recorded: func() (all []*exchange) {
			// A client may start one process to probe, and another to work with.
			files, _ := filepath.Glob(filepath.Join(dir, "*.sent"))
			for _, file := range files {
				var e exchange
				e.sent.data = []byte(testenv.Read(t, file))
				e.received.data = []byte(testenv.Read(t, strings.TrimSuffix(file, ".sent")+".received"))
				all = append(all, &e)
			}
			return all
		},
	}
}

func overHTTP(t *testing.T, command []string) endpoint {
	t.Helper()
	server := StartHTTP(t, testenv.Command(t, "", command[0], command[1:]...))
	var (
		mu  sync.Mutex
		all []*exchange
	)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e := new(exchange)
		mu.Lock()
		all = append(all, e)
		mu.Unlock()
		r.Body = teeBody(r.Body, &e.sent)
		forward := httputil.ReverseProxy{
			Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: server.Address}) },
			ModifyResponse: func(response *http.Response) error {
				response.Body = teeBody(response.Body, &e.received)
				return nil
			},
			// A client that closes drops its stream of notifications.
			ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
		}
		Buffered(&forward).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return endpoint{URL: proxy.URL + "/mcp", recorded: func() []*exchange {
		proxy.Close()
		return all
	}}
}

func teeBody(body io.ReadCloser, to io.Writer) io.ReadCloser {
	return struct {
		io.Reader
		io.Closer
	}{io.TeeReader(body, to), body}
}
