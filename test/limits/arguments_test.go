package limits

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

func TestDecodedSize(t *testing.T) {
	sets := func(n int) string { return `{"set":{"members":[` + series(`{"label":"#"}`, n) + `]}}` }
	c := connectWith(t, runtime.Options{MaxDecodedBytes: mib})
	wantRefusal(t, c.call(t, "take", sets(30_000)), mib)
	wantSuccess(t, c.call(t, "take", sets(10_000)))

	huge := `{"extra":[` + strings.Repeat("0,", 8_000_000) + "0]}"
	c = connect(t)
	within(t, 8*maxRequest, func() { wantRefusal(t, c.call(t, "take", huge), maxDecoded) })
}
