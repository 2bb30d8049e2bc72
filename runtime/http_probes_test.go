package runtime_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

// failingStore is a task store that can be taken down.
type failingStore struct {
	runtime.TaskStore
	down atomic.Bool
}

func (s *failingStore) Get(ctx context.Context, id string) (runtime.StoredTask, error) {
	if s.down.Load() {
		return runtime.StoredTask{}, errors.New("connection refused")
	}
	return s.TaskStore.Get(ctx, id)
}

func TestProbes(t *testing.T) {
	t.Parallel()
	var log logLines
	var unready atomic.Bool
	store := &failingStore{TaskStore: runtime.NewMemoryTaskStore(0, 0)}
	server := newServer(t, runtime.Options{
		Logger: log.logger(), Verifier: runtime.StaticToken("token"), Tasks: store,
		Ready: func(context.Context) error {
			if unready.Load() {
				return errors.New("no database")
			}
			return nil
		},
	})
	url, _ := listen(t, server)
	healthz := httpClient(t, strings.TrimSuffix(url, "mcp")+"healthz", modern)
	readyz := httpClient(t, strings.TrimSuffix(url, "mcp")+"readyz", modern)
	check := func(status int, logged string) {
		t.Helper()
		healthz.do(http.StatusOK, http.MethodGet, "", "Host", "pod.cluster.example")
		readyz.do(status, http.MethodHead, "")
		if body, _ := readyz.do(status, http.MethodGet, "", "Host", "pod.cluster.example"); body != "ok\n" && body != "not ready\n" {
			t.Errorf("/readyz says %q", body)
		}
		if got := log.take(); got != logged {
			t.Errorf("logged %q, want %q", got, logged)
		}
	}
	check(http.StatusOK, "")
	readyz.do(http.StatusMethodNotAllowed, http.MethodPost, "")

	unready.Store(true)
	check(http.StatusServiceUnavailable, `level=WARN msg="not ready" error="no database"`)
	unready.Store(false)
	check(http.StatusOK, `level=INFO msg="ready again"`)

	store.down.Store(true)
	check(http.StatusServiceUnavailable, `level=WARN msg="not ready" error="the task store is unavailable: connection refused"`)
	c := httpClient(t, url, modern)
	c.post(http.StatusOK, c.toolCall("echo", "{}"), "Authorization", "Bearer token").want(t, firstText, "{}")
	store.down.Store(false)
	check(http.StatusOK, `level=INFO msg="ready again"`)

	server.Drain()
	check(http.StatusServiceUnavailable, "")
}

func TestAStoppingListenerIsNotReady(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newPipeListener()
		ctx, stop := context.WithCancel(t.Context())
		served := make(chan error)
		go func() { served <- newServer(t, runtime.Options{}).ServeListener(ctx, l) }()
		conn := l.dial(t, "GET /readyz HTTP/1.1\r\n")
		synctest.Wait()
		stop()
		synctest.Wait()
		fmt.Fprint(conn, "Host: a\r\n\r\n")
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil || response.StatusCode != http.StatusServiceUnavailable {
			t.Errorf("got %v, %v", response, err)
		}
		conn.Close()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
}

func TestProbesShareOneCheckWhichHasATimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var checks atomic.Int64
		server := newServer(t, runtime.Options{Ready: func(context.Context) error {
			checks.Add(1)
			time.Sleep(time.Minute)
			panic("too late")
		}})
		var wg sync.WaitGroup
		for range 100 {
			wg.Go(func() {
				if err := server.Ready(t.Context()); err == nil || !strings.Contains(err.Error(), "longer than 5s") {
					t.Errorf("got %v", err)
				}
			})
		}
		wg.Wait()
		if checks.Load() != 1 {
			t.Errorf("%d checks ran, want 1", checks.Load())
		}
		time.Sleep(time.Minute)
	})
}
