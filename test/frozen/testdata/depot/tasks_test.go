package main

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
	"github.com/mcpgen/mcpgen/runtime/rivertasks"
)

// TestStoredTasks opens a copy of tasks.db, which the second release wrote with
// a TaskTTL of 200 years. tasks.json has the ids of its calls of depot_count.
func TestStoredTasks(t *testing.T) {
	var ids map[string]string
	if err := json.Unmarshal(read(t, "tasks.json"), &ids); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "tasks.db")
	if err := os.WriteFile(path, read(t, "tasks.db"), 0o600); err != nil {
		t.Fatal(err)
	}
	client := mcptest.NewWithOptions(t, runtime.Options{Tasks: openStore(t, path)}, MCPRouter())

	type answer struct {
		Status, Error string
		Result        Tally
	}
	for name, want := range map[string]answer{
		"completed": {Status: "completed", Result: Tally{Label: "café <\x00> 📦", Total: 9007199254740993}},
		"failed":    {Status: "failed", Error: "the label is missing"},
		"cancelled": {Status: "cancelled"},
		// This one had not started, so it runs from its stored request.
		"queued": {Status: "completed", Result: Tally{Label: "queued", Total: 9007199254740993}},
	} {
		got := answer{Status: "working"}
		for deadline := time.Now().Add(2 * time.Minute); got.Status == "working" && time.Now().Before(deadline); {
			text := client.Call("depot_count_status", map[string]any{"task_id": ids[name]}).Text
			if err := json.Unmarshal([]byte(text), &got); err != nil {
				t.Fatalf("the %s task gave %s", name, text)
			}
		}
		if got != want {
			t.Errorf("the %s task is %+v, want %+v", name, got, want)
		}
	}
}

func openStore(t *testing.T, path string) *rivertasks.Store {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	store, err := rivertasks.OpenSQLite(t.Context(), db, rivertasks.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func read(t *testing.T, name string) []byte {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
