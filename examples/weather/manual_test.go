package weather

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testenv"
)

func TestTheManualQuotesThisPackage(t *testing.T) {
	read := func(path string) string { return strings.ReplaceAll(testenv.Read(t, path), "\r\n", "\n") }
	source := read("weather.go") + read("weather_test.go")
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read("../../docs/testing.md"), -1)
	if len(blocks) == 0 {
		t.Error("docs/testing.md has no Go code")
	}
	for _, block := range blocks {
		if !strings.Contains(source, block[1]) {
			t.Errorf("docs/testing.md has code that this package does not:\n%s", block[1])
		}
	}
}
