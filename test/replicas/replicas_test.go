//go:build external && unix

// Package replicas tests servers behind nginx.
package replicas

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/testing/clients"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/internal/testing/testtools"
	"github.com/mcpgen/mcpgen/test/internal/daemon"
)

const (
	stateless    = "2026-07-28"
	withSessions = "2025-11-25"
	sharedKey    = "a signing key for the replicas of this test"
)

type replica struct {
	*clients.Process
	cmd *exec.Cmd
}

func startReplica(t *testing.T, program, name, key string) replica {
	t.Helper()
	cmd := testenv.Command(t, "", program)
	cmd.Env = append(os.Environ(), "SERVER_NAME="+name, "MCP_SIGNING_KEY="+key, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	return replica{clients.StartHTTP(t, cmd), cmd}
}

// stop sends SIGTERM. The program fails if it had a data race, or leaked a goroutine.
func (r replica) stop(t *testing.T) {
	t.Helper()
	if err := r.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Errorf("%v\n%s", err, r.Log())
	}
	if err := r.Wait(); err != nil {
		t.Errorf("a replica ended with %v\n%s", err, r.Log())
	}
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if t.Failed() || time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// connect returns a session whose user answers 10 to every question.
func connect(t *testing.T, url, revision string) (*mcp.ClientSession, error) {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "client", Version: "1.0.0"}, &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"n": 10}}, nil
		},
	})
	transport := &mcp.StreamableClientTransport{Endpoint: url, DisableStandaloneSSE: true}
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err == nil {
		t.Cleanup(func() { _ = session.Close() })
	}
	return session, err
}

func mustConnect(t *testing.T, url, revision string) *mcp.ClientSession {
	t.Helper()
	session, err := connect(t, url, revision)
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func call(ctx context.Context, session *mcp.ClientSession, tool string, n int64) (answer testtools.Answer, err error) {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: testtools.Number{N: n}})
	if err != nil {
		return answer, err
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return answer, fmt.Errorf("the tool failed: %s", text)
	}
	return answer, json.Unmarshal([]byte(text), &answer)
}

func TestReplicas(t *testing.T) {
	program := filepath.Join(t.TempDir(), "replica")
	testenv.Go(t, testenv.Root(), "build", "-race", "-o", program, "./internal/testing/testtools/serve")
	pair := func(t *testing.T, keyOfB string) (a, b replica) {
		return startReplica(t, program, "a", sharedKey), startReplica(t, program, "b", keyOfB)
	}

	t.Run("any replica serves any request", func(t *testing.T) {
		a, b := pair(t, sharedKey)
		url := daemon.Nginx(t, a.Address, b.Address, false)
		testEveryRevision(t, url)
		testElicitation(t, url)
		a.stop(t)
		b.stop(t)
	})
	t.Run("replicas with different keys reject each other's state", func(t *testing.T) {
		a, b := pair(t, strings.ToUpper(sharedKey))
		url := daemon.Nginx(t, a.Address, b.Address, false)
		_, err := call(t.Context(), mustConnect(t, url, stateless), "add", 1)
		if err == nil || !strings.Contains(err.Error(), "requestState") {
			t.Errorf("the other replica's request state gave %v", err)
		}
		if _, err := connect(t, url, withSessions); err == nil {
			t.Error("the other replica's session was served")
		}
	})
	for name, keepAlive := range map[string]bool{"new connections": false, "kept connections": true} {
		t.Run("SIGTERM under load with "+name, func(t *testing.T) {
			a, b := pair(t, sharedKey)
			testStopUnderLoad(t, daemon.Nginx(t, a.Address, b.Address, keepAlive), a)
			b.stop(t)
		})
	}
}

func testEveryRevision(t *testing.T, url string) {
	for _, revision := range clients.Revisions {
		session := mustConnect(t, url, revision)
		servers := map[string]int{}
		for n := range int64(4) {
			answer, err := call(t.Context(), session, "echo", n)
			if err != nil || answer.N != n {
				t.Fatalf("%s: got %+v, %v", revision, answer, err)
			}
			servers[answer.Server]++
		}
		if servers["a"] == 0 || servers["b"] == 0 {
			t.Errorf("%s: the calls went to %v", revision, servers)
		}
	}
}

func testElicitation(t *testing.T, url string) {
	answer, err := call(t.Context(), mustConnect(t, url, stateless), "add", 1)
	if err != nil || answer.N != 21 {
		t.Fatalf("got %+v, %v; want 1 and two answers of 10", answer, err)
	}
	// The handler runs once for each of its two questions, and once more to finish.
	if answer.Runs >= 3 {
		t.Errorf("replica %s served every round of the call", answer.Server)
	}
}

func testStopUnderLoad(t *testing.T, url string, a replica) {
	const callers, callsEachSide = 12, 300
	var (
		byA, byB atomic.Int64
		finished atomic.Bool
		running  sync.WaitGroup
	)
	finish := func() {
		finished.Store(true)
		running.Wait()
	}
	defer finish()
	for i := range callers {
		revision, tool, added := []string{stateless, withSessions}[i%2], []string{"slow", "echo", "slow"}[i%3], int64(0)
		if i == 0 {
			tool, added = "add", 20
		}
		session := mustConnect(t, url, revision)
		running.Go(func() {
			for n := int64(0); !finished.Load(); n++ {
				answer, err := call(t.Context(), session, tool, n)
				if err != nil || answer.N != n+added {
					t.Errorf("%s %s %d: got %+v, %v", revision, tool, n, answer, err)
					return
				}
				map[string]*atomic.Int64{"a": &byA, "b": &byB}[answer.Server].Add(1)
			}
		})
	}
	await(t, "calls to reach the first replica", func() bool { return byA.Load() >= callsEachSide })
	a.stop(t)
	before := byB.Load()
	await(t, "the other replica to carry on", func() bool { return byB.Load() >= before+callsEachSide })
	finish()
	t.Logf("replica a answered %d calls, and b %d", byA.Load(), byB.Load())
}
