//go:build external

package elicitation

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestTheTypeScriptClients(t *testing.T) {
	for _, test := range []struct{ client, revision string }{{"sdk-1", legacy}, {"client-2", legacy}, {"client-2", modern}} {
		t.Run(test.client+"/"+test.revision, func(t *testing.T) {
			got := testenv.Output(t, testenv.Node(t, "elicit-url.mjs", serve(t), test.client, test.revision))
			want := fmt.Sprintf(`{"message":%q,"completed":%t,"result":"accept in %s"}`,
				message, test.revision == legacy, test.revision)
			if strings.TrimSpace(got) != want {
				t.Errorf(" got %s\nwant %s", got, want)
			}
		})
	}
}
