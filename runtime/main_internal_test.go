package runtime

import (
	"strings"
	"testing"
)

// The rule is tested alone, so that no test can ever listen beyond loopback.
func TestListenAddress(t *testing.T) {
	const refused = "pass --allow-unauthenticated"
	for _, test := range []struct {
		opts Options
		want string
	}{
		{Options{HTTP: ":8080"}, "127.0.0.1:8080"},
		{Options{HTTP: "8080"}, "127.0.0.1:8080"},
		{Options{HTTP: "localhost:0"}, "localhost:0"},
		{Options{HTTP: "[::1]:0"}, "[::1]:0"},
		{Options{HTTP: "localhost"}, "missing port in address"},
		{Options{HTTP: "0.0.0.0:80"}, refused},
		{Options{HTTP: "[::]:80"}, refused},
		{Options{HTTP: "mcp.example:80"}, refused},
		{Options{HTTP: "0.0.0.0:80", AllowUnauthenticated: true}, "0.0.0.0:80"},
		{Options{HTTP: "0.0.0.0:80", Verifier: StaticToken("t")}, "0.0.0.0:80"},
	} {
		got, err := test.opts.listenAddress()
		if got != test.want && (err == nil || !strings.HasSuffix(err.Error(), test.want)) {
			t.Errorf("%s: got %q, %v; want %s", test.opts.HTTP, got, err, test.want)
		}
	}
}
