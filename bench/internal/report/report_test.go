package report

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFormats(t *testing.T) {
	for _, c := range [][2]string{
		{Series{30, 1234567, 2.54}.String(), "30 (2.5–1,234,567)"},
		{Series{1, 2, 4, 99.96}.String(), "3 (1–100)"},
		{Series{3.01, 3}.String(), "3"},
		{Ratio(3.04, 2), "1.52"},
		{Ratio(16, 2), "8"},
		{Table{{"a", "µs"}, {"row", "1"}}.String(), "| a   | µs |\n|-----|---:|\n| row |  1 |\n"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestReplace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.md")
	if err := os.WriteFile(path, []byte("before\n<!-- a -->\nold\n<!-- /a -->\nafter\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := Replace(path, "a", "new\n"); err != nil {
		t.Fatal(err)
	}
	if Replace(path, "b", "lost") == nil {
		t.Error("no error for a section that the page lacks")
	}
	if got, _ := os.ReadFile(path); string(got) != "before\n<!-- a -->\nnew\n<!-- /a -->\nafter\n" {
		t.Errorf("got %q", got)
	}
}
