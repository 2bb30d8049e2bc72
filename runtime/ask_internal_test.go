package runtime

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

func digestOf(text []byte) hash {
	var s jsonscan.Scanner
	s.Reset(text, trustedDepth)
	return digest(&s)
}

func TestDigestsTellValuesApart(t *testing.T) {
	seen := map[hash]string{}
	for _, text := range []string{
		`{}`, `[]`, `""`, `1`, `"1"`, `[1]`, `[[1]]`, `[1,2]`, `[2,1]`, `[[1],2]`, `["a",1]`, `["a","b"]`, `["ab"]`,
		`{"a":1}`, `{"a":1,"b":2}`, `{"a":2,"b":1}`, `{"a":{"b":2}}`, `{"a":1,"a":1}`,
	} {
		sum := digestOf([]byte(text))
		if other, ok := seen[sum]; ok {
			t.Errorf("%s and %s have one digest", other, text)
		}
		seen[sum] = text
	}
}

func TestADigestAllocatesNothingForEachMember(t *testing.T) {
	text := []byte("{" + strings.Repeat(`"k":[0,"v"],`, 10_000) + `"k":0}`)
	if allocations := testing.AllocsPerRun(1, func() { digestOf(text) }); allocations > 100 {
		t.Errorf("got %g allocations", allocations)
	}
}
