//go:build external

package clients

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

func TestTypeScriptClients(t *testing.T) {
	// One process runs every session, because loading the clients is most of the work.
	node := testenv.Node(t, "clients.mjs")
	node.Stderr = os.Stderr
	stdin, err := node.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := node.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	jobs, reports := json.NewEncoder(stdin), json.NewDecoder(stdout)

	typeScript := func(name string, revisions []string) client {
		return client{name, revisions, func(t *testing.T, server endpoint, revision string, script Script) []outcome {
			job := map[string]any{"client": name, "server": server, "revision": revision, "script": script}
			if err := jobs.Encode(job); err != nil {
				t.Fatal(err)
			}
			var report struct {
				Revision string
				Outcomes []outcome
				Errors   []string
			}
			if err := reports.Decode(&report); err != nil {
				t.Fatal(err)
			}
			if report.Revision != revision || len(report.Errors) > 0 {
				t.Errorf("the session spoke %q, with the errors %q", report.Revision, report.Errors)
			}
			return report.Outcomes
		}}
	}
	runExamples(t, typeScript("sdk-1", Revisions[:4]), typeScript("client-2", Revisions))

	stdin.Close()
	if err := node.Wait(); err != nil {
		t.Error(err)
	}
}
