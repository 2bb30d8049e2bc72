package scripttool

import (
	"strings"
	"testing"
	"time"

	"github.com/dop251/goja"
)

func TestARunawayRegexpEnds(t *testing.T) {
	limitRegexps(time.Millisecond)
	// With no limit, this would take centuries.
	value, err := goja.New().RunString(`/^(?=a)(a+)+$/.test("a".repeat(64) + "b")`)
	if err == nil || !strings.Contains(err.Error(), "match timeout") {
		t.Errorf("got %v, %v", value, err)
	}
}
