package tasks

import (
	"database/sql"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/rivertasks"
)

func newSQLite(t *testing.T) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "tasks.db")+"?_pragma=synchronous(off)")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func openStore(t *testing.T, db *sql.DB, opts rivertasks.Options) *rivertasks.Store {
	opts.GracePeriod, opts.Logger = time.Millisecond, slog.New(slog.NewTextHandler(t.Output(), nil))
	store, err := rivertasks.OpenSQLite(t.Context(), db, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func TestQueueAndLimit(t *testing.T) {
	t.Parallel()
	store := openStore(t, newSQLite(t), rivertasks.Options{Workers: 1, MaxTasks: 3})
	url, runs := serve(t, store)
	defer store.Close() // before the folder is removed
	running := url.start(t, "charge", 1)
	runs.await(t, "started", 1)
	cancelled, queued := url.start(t, "charge", 2), url.start(t, "charge", 3)
	wantIn(t, url.call(t, "charge", 4), `{"code":-31000,"message":"the server is at its limit of 3 stored tasks`)

	url.about(t, "tasks/cancel", cancelled)
	url.about(t, "tasks/cancel", running)
	runs.await(t, "stopped", 1)
	runs.release(t)
	wantIn(t, url.await(t, queued, "completed"), `"structuredContent":{"n":3,`)
	if servers := runs.events("started")[2]; servers != nil {
		t.Error("a task that was cancelled in the queue has run")
	}
}

func TestExpiredTasksMakeRoom(t *testing.T) {
	t.Parallel()
	store := openStore(t, newSQLite(t), rivertasks.Options{MaxTasks: 1, RescueAfter: time.Second})
	expired := runtime.StoredTask{State: []byte("{}"), Expires: time.Now(), Done: true}
	if err := store.Create(t.Context(), "OLD", nil, expired); err != nil {
		t.Fatal(err)
	}
	url, runs := serve(t, store)
	defer store.Close()
	runs.release(t)
	wantIn(t, url.about(t, "tasks/get", "OLD"), "unknown task")
	eventually(t, "room for a task", func() bool { return url.call(t, "charge", 1).Has("result") })
}

func TestOpeningIsChecked(t *testing.T) {
	t.Parallel()
	db := newSQLite(t)
	openStore(t, db, rivertasks.Options{})
	if _, err := db.ExecContext(t.Context(), `INSERT INTO mcpgen_task_format VALUES (2)`); err != nil {
		t.Fatal(err)
	}
	for want, opts := range map[string]rivertasks.Options{
		"they have format 2, and this program knows format 1": {},
		"is not a plain name": {Schema: `a"b`},
		"is negative":         {Workers: -1},
		"under a second":      {RescueAfter: 20},
	} {
		_, err := rivertasks.OpenSQLite(t.Context(), db, opts)
		wantIn(t, err, want)
	}
}
