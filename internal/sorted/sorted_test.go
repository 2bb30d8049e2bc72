package sorted

import (
	"slices"
	"testing"
)

func TestCopyIsStableAndLeavesTheListAlone(t *testing.T) {
	byLength := func(a, b string) int { return len(a) - len(b) }
	// A short list would be sorted by insertion, which is stable in any case.
	list := slices.Repeat([]string{"bb", "c", "aa", "a", "b"}, 20)
	before := slices.Clone(list)
	got, want := Copy(list, byLength), slices.SortedStableFunc(slices.Values(list), byLength)
	if !slices.Equal(got, want) || !slices.Equal(list, before) {
		t.Errorf("got %q, want %q; the list is %q", got, want, list)
	}
}

func TestKeysAndDistinct(t *testing.T) {
	want := []string{"a", "b", "c"}
	if got := Keys(map[string]int{"c": 1, "a": 2, "b": 3}); !slices.Equal(got, want) {
		t.Errorf("Keys gives %q", got)
	}
	if got := Distinct([]string{"c", "a", "c", "b", "a"}); !slices.Equal(got, want) {
		t.Errorf("Distinct gives %q", got)
	}
}
