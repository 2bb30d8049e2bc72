package runtime_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	goruntime "runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

func TestStoppingLosesNoCall(t *testing.T) {
	t.Parallel()
	if goruntime.GOOS != "linux" {
		t.Skip("elsewhere, closing a listener may reset a connection in its backlog")
	}
	url, stop := listen(t, newServer(t, runtime.Options{}))
	var answered atomic.Int64
	busy := make(chan struct{})
	var clients sync.WaitGroup
	for range 4 {
		c := httpClient(t, url, modern)
		keptAlive := &http.Client{Transport: new(http.Transport)}
		clients.Go(func() {
			defer keptAlive.CloseIdleConnections()
			for {
				response, err := keptAlive.Do(c.httpRequest(http.MethodPost, c.toolCall("echo", "{}")))
				if err != nil {
					if !errors.Is(err, syscall.ECONNREFUSED) {
						t.Errorf("a call was lost: %v", err)
					}
					return
				}
				_, _ = io.Copy(io.Discard, response.Body)
				response.Body.Close()
				if answered.Add(1) == 100 {
					close(busy)
				}
			}
		})
	}
	await(t, busy, "100 replies")
	stop()
	clients.Wait()
}

func TestStoppingEndsWhatOutlastsTheGracePeriod(t *testing.T) {
	t.Parallel()
	url, stop := listen(t, newServer(t, runtime.Options{GracePeriod: time.Millisecond}))
	clients := []*client{httpClient(t, url, modern), httpClient(t, url, legacy).initialize()}
	stream := clients[1].openStream()
	for _, c := range clients {
		c.startWaiting()
	}
	stop()
	await(t, stream, "the stream to end")
	for _, c := range clients {
		c.next().want(t, firstText, "context canceled")
	}
}

func TestStoppingOneListenerLeavesTheOthers(t *testing.T) {
	t.Parallel()
	server := newServer(t, runtime.Options{GracePeriod: time.Millisecond})
	url, stop := listen(t, server)
	httpClient(t, url, legacy).initialize().startWaiting()
	c := connectHTTP(t, server, legacy)
	question := c.call("ask_twice", "{}")
	stop()
	question = c.respond(question, `"result":`+accepted("one"))
	question.want(t, "method", "elicitation/create")
	c.respond(question, `"result":`+accepted("two")).want(t, firstText, "accept:one accept:two")
}

func TestDrainEndsTheStreamsOfTheHandler(t *testing.T) {
	t.Parallel()
	server := newServer(t, runtime.Options{})
	front := httptest.NewServer(server.Handler())
	defer front.Close()
	c := httpClient(t, front.URL, modern)
	c.request("subscriptions/listen", `"notifications":{}`).want(t, "method", "notifications/subscriptions/acknowledged")
	server.Drain()
	c.next().want(t, "result.resultType", "complete")
}

// Clients and proxies open connections ahead of need. net/http would wait five seconds for each.
func TestAnUnusedConnectionDoesNotHoldUpStopping(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, accepted := net.Pipe()
		defer client.Close()
		listener := newPipeListener()
		listener.conns <- accepted
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		if err := newServer(t, runtime.Options{}).ServeListener(ctx, listener); err != nil || time.Since(start) > 2*time.Second {
			t.Errorf("got %v after %s on the test's clock", err, time.Since(start))
		}
	})
}
