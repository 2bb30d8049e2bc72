package declared

import (
	"cmp"
	"database/sql"
	"errors"
	"math"
	"net/http"
	"os"
	"time"
)

// Options adapt a config to where it runs. The zero value runs it as it is written.
type Options struct {
	// DB runs the SQL tools, in place of the config's database. It must be of
	// the config's type. Its pool is left as it is, and it is never closed.
	DB *sql.DB
	// Database replaces the config's SQLite file or server URL. A relative
	// path is relative to the working directory.
	Database string
	// Dir is what a relative SQLite path in the config is relative to. The
	// default is the working directory, as a built program has no config beside it.
	Dir string

	// BaseURL replaces the backend's base URL. A tool's own base URL and the
	// OAuth token URL move to its origin too, so that no request goes elsewhere.
	BaseURL string
	// HTTPClient makes the requests. Its redirect policy is not used.
	HTTPClient *http.Client
	// AllowTokenPassthrough lets oauth_passthrough send a caller's token on to
	// the backend, which the MCP specification forbids. A token that this
	// server's own verifier accepted is never sent on.
	AllowTokenPassthrough bool

	// LookupEnv finds the variables that the config names. The default is [os.LookupEnv].
	LookupEnv func(name string) (string, bool)

	// MaxRows is the most rows of a SQL result. The default is 1,000. Rows are
	// also held to the server's limit on text, [runtime.Options.MaxTextBytes].
	MaxRows int
	// MaxResponseBytes is the largest reply of the backend. The default is 4 MiB.
	MaxResponseBytes int
	// ScriptTimeout is how long a script may take. The default is 30 seconds.
	ScriptTimeout time.Duration
	// MaxScriptCalls is the most requests of one run of a script. The default is 50.
	MaxScriptCalls int
	// MaxScriptBytes is how much memory one run of a script may hold. The default is 256 MiB.
	MaxScriptBytes int
	// MaxScriptWorkers is how many scripts may run at once, each in a process
	// of its own. Further calls wait for up to ScriptTimeout. The default is 16.
	MaxScriptWorkers int
}

func (o Options) withDefaults() (Options, error) {
	lowest := min(o.MaxRows, o.MaxResponseBytes, o.MaxScriptCalls, o.MaxScriptBytes, o.MaxScriptWorkers)
	if lowest < 0 || o.ScriptTimeout < 0 {
		return o, errors.New("a limit is negative; give a positive one, or zero for the default")
	}
	if o.LookupEnv == nil {
		o.LookupEnv = os.LookupEnv
	}
	o.MaxRows = cmp.Or(o.MaxRows, 1000)
	o.MaxResponseBytes = min(cmp.Or(o.MaxResponseBytes, 4<<20), math.MaxInt-1) // one more byte is read
	o.ScriptTimeout = cmp.Or(o.ScriptTimeout, 30*time.Second)
	o.MaxScriptCalls = cmp.Or(o.MaxScriptCalls, 50)
	o.MaxScriptBytes = cmp.Or(o.MaxScriptBytes, 256<<20)
	o.MaxScriptWorkers = cmp.Or(o.MaxScriptWorkers, 16)
	return o, nil
}
