package declared

import (
	"fmt"
	"log"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/declared"
)

// lineWriter passes on each line of a log.
type lineWriter chan string

func (w lineWriter) Write(line []byte) (int, error) {
	w <- string(line)
	return len(line), nil
}

func TestAThirdArgumentThatHasNoOptionsIsIgnored(t *testing.T) {
	logged := make(lineWriter, 100)
	defer log.SetOutput(log.Writer())
	log.SetOutput(logged) // where slog's default logger writes

	m := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) { fmt.Fprint(w, "1") })
	s := serve(t, m.backend("")+scriptTool(`return Promise.all([
		api.post("/a", {}, null), api.post("/a", {}, "why"), api.post("/a", {}, {timeout: 5}), ...["/a"].map(api.delete)])`),
		declared.Options{})
	s.want(t, "t", `{}`, "[1,1,1,1]")
	s.want(t, "t", `{}`, "[1,1,1,1]")
	warnings := 0
	for len(logged) > 0 {
		warnings += strings.Count(<-logged, "tool=t ignored=[timeout]")
	}
	if warnings != 1 {
		t.Errorf("got %d warnings of the unknown option, want 1", warnings)
	}
}
