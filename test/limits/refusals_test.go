package limits

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/test/internal/rig"
)

// The limits that the manual states.
const (
	maxRequest  = 16 * mib
	maxDecoded  = 128 * mib
	maxReply    = 8 * mib
	maxText     = 100 * kib
	maxDepth    = 256
	maxInFlight = 1024
)

func wantSuccess(t *testing.T, reply rig.Reply) {
	t.Helper()
	if reply.Outcome != rig.Success {
		t.Fatalf("refused: %.300s", reply.Text)
	}
}

func wantRefusal(t *testing.T, reply rig.Reply, limit any) {
	t.Helper()
	if reply.Outcome == rig.Success || !strings.Contains(reply.Text, fmt.Sprint(limit)) || len(reply.Text) > kib {
		t.Errorf("want a short refusal that names %v, got %s %.300s", limit, reply.Outcome, reply.Text)
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = ' '
	}
	return len(p), nil
}

func TestRequestSize(t *testing.T) {
	c := connect(t)
	envelope, _ := io.Copy(io.Discard, request(1, "take", strings.NewReader("{}")))
	sized := func(size int64) rig.Reply {
		padding := io.LimitReader(spaces{}, size-envelope+int64(len("\n")))
		c.send(t, request(1, "take", io.MultiReader(padding, strings.NewReader("{}"))))
		return c.receive(t)
	}
	wantRefusal(t, sized(maxRequest+1), maxRequest)
	within(t, 10*maxRequest, func() { wantRefusal(t, sized(20*maxRequest), maxRequest) })
	wantSuccess(t, sized(maxRequest))
}

func TestReplySize(t *testing.T) {
	c := connect(t)
	within(t, 6*maxReply, func() { wantRefusal(t, c.call(t, "grid", `{"bytes":2000000000}`), maxReply) })
	wantSuccess(t, c.call(t, "grid", `{"bytes":4000000}`))
}

func TestTextIsCut(t *testing.T) {
	const size, kept = 30 * mib, maxText - maxText%len("€")
	c := connect(t)
	var reply rig.Reply
	within(t, size+4*mib, func() { reply = c.call(t, "text", fmt.Sprintf(`{"bytes":%d}`, size)) })
	notice := fmt.Sprintf(`{"truncated":true,"original_bytes":%d,"limit_bytes":%d}`, size, maxText)
	if reply.Text != strings.Repeat("€", kept/len("€"))+"\n"+notice {
		t.Errorf("got %d bytes that end in %s", len(reply.Text), reply.Text[max(0, len(reply.Text)-100):])
	}
	if whole := c.call(t, "text", fmt.Sprintf(`{"bytes":%d}`, kept)); len(whole.Text) != kept {
		t.Errorf("a text within the limit came as %d bytes", len(whole.Text))
	}
}

func nested(opening, middle, closing string, depth int) string {
	return strings.Repeat(opening, depth) + middle + strings.Repeat(closing, depth)
}

func TestDepth(t *testing.T) {
	c := connect(t)
	for name, arguments := range map[string]func(depth int) string{
		"any":         func(n int) string { return `{"extra":` + nested("[", "", "]", n) + "}" },
		"unknown key": func(n int) string { return `{"other":` + nested(`{"a":`, "1", "}", n) + "}" },
		"union":       func(n int) string { return `{"term":` + nested("[", "", "]", n) + "}" },
	} {
		t.Run(name, func(t *testing.T) {
			const envelope = 5
			wantSuccess(t, c.call(t, "take", arguments(maxDepth-envelope)))
			wantRefusal(t, c.call(t, "take", arguments(maxDepth+1)), maxDepth)
			deep := arguments(1_000_000)
			within(t, 8*uint64(len(deep)), func() { wantRefusal(t, c.call(t, "take", deep), maxDepth) })
		})
	}
}

func TestDepthInsideJSONText(t *testing.T) {
	c, deep := connect(t), `{"set":"{\"other\":`+nested("[", "", "]", 1_000_000)+`}"}`
	within(t, 10*uint64(len(deep)), func() { wantRefusal(t, c.call(t, "take", deep), "$.set") })
}

func TestCallsInFlight(t *testing.T) {
	c := connect(t)
	within(t, 16*kib*maxInFlight, func() {
		for id := range maxInFlight {
			c.send(t, request(id+2, "wait", strings.NewReader("{}")))
		}
		for range maxInFlight {
			wantRefusal(t, c.call(t, "take", "{}"), maxInFlight)
		}
	})
	c.send(t, strings.NewReader(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`+"\n"))
	// The slot is free only once the cancelled handler has returned.
	deadline := time.Now().Add(time.Minute)
	for c.call(t, "take", "{}").Outcome != rig.Success {
		if time.Now().After(deadline) {
			t.Fatal("cancelling a call did not free its slot")
		}
		time.Sleep(time.Millisecond)
	}
}

func TestHugeNumbers(t *testing.T) {
	c := connect(t)
	for _, field := range []string{`"ids":[%s]`, `"price":%s`, `"bigs":[%s]`, `"extra":%s`, `"page_size":"%s"`} {
		for _, number := range []string{"1e999999999", strings.Repeat("9", mib)} {
			arguments := "{" + fmt.Sprintf(field, number) + "}"
			within(t, 16*mib, func() { wantRefusal(t, c.call(t, "take", arguments), "expected") })
		}
	}
}

// A short request must not expand into a lot of memory, whether it is served or refused.
func TestExponentsDoNotAmplify(t *testing.T) {
	c := connect(t)
	arguments := `{"bigs":[` + strings.Repeat("1e9999,", 20_000) + "0]}"
	within(t, 200*uint64(len(arguments)), func() { c.call(t, "take", arguments) })
}
