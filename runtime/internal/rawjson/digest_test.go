package rawjson

import (
	"strings"
	"testing"
)

func TestDigestsTellValuesApart(t *testing.T) {
	seen := map[hash]string{}
	for _, text := range []string{
		`{}`, `[]`, `""`, `1`, `"1"`, `[1]`, `[[1]]`, `[1,2]`, `[2,1]`, `[[1],2]`, `["a",1]`, `["a","b"]`, `["ab"]`,
		`{"a":1}`, `{"a":1,"b":2}`, `{"a":2,"b":1}`, `{"a":{"b":2}}`, `{"a":1,"a":1}`,
	} {
		sum := Value(text).Digest()
		if other, ok := seen[sum]; ok {
			t.Errorf("%s and %s have the same digest", other, text)
		}
		seen[sum] = text
	}
}

func TestADigestAllocatesNothingForEachMember(t *testing.T) {
	text := Value("{" + strings.Repeat(`"k":[0,"v"],`, 10_000) + `"k":0}`)
	if allocations := testing.AllocsPerRun(1, func() { text.Digest() }); allocations > 100 {
		t.Errorf("got %g allocations", allocations)
	}
}
