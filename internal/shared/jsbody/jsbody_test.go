package jsbody

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestErrorsPointAtTheFault(t *testing.T) {
	for script, rest := range map[string]string{
		"const a = 1;\nconst = 2;":          "= 2;",
		"let a = 1;\nlet a = 2;":            "a = 2;",
		"if (args.a) {\n":                   "\n",
		"return 1 }); (async function () {": "",
	} {
		if _, err := Compile(script); err == nil || script[err.Offset:] != rest {
			t.Errorf("%q: got %#v, want an error before %q", script, err, rest)
		}
	}
}

func TestSourceMapsAreNotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "broken.map")
	if err := os.WriteFile(path, []byte("not a source map"), 0o600); err != nil {
		t.Fatal(err)
	}
	script := strings.Join([]string{"return await api.get('/a')", "//# sourceMappingURL=" + filepath.ToSlash(path)}, "\n")
	if _, err := Compile(script); err != nil {
		t.Error(err)
	}
}
