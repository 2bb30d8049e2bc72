package sqltool

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Connect opens a database as [Open] does, but fails if it cannot be reached. Only mcpserve uses it.
func Connect(ctx context.Context, config spec.Database, opts declared.Options) (*sql.DB, io.Closer, error) {
	db, set := newDatabase(config, opts), &run.Set{}
	if err := db.connect(ctx, opts, set); err != nil {
		return nil, nil, errors.Join(err, set.Close())
	}
	return db.pool, set, nil
}

// Check has the database prepare each of the config's statements, and runs none.
// It returns the database's error for each tool whose statement it refuses, by
// the tool's name. Only mcpserve uses it.
func Check(ctx context.Context, config *spec.Config, opts declared.Options) (refused map[string]error, err error) {
	db, set := newDatabase(config.Database, opts), &run.Set{}
	defer set.Close()
	if err := db.connect(ctx, opts, set); err != nil {
		return nil, err
	}
	refused = map[string]error{}
	for _, declaration := range config.Tools {
		if declaration.SQL == "" {
			continue
		}
		t, err := db.newTool(declaration)
		if err != nil {
			return nil, err
		}
		err = t.check(ctx)
		for retries := len(t.Placeholders); retries > 0 && t.learnType(err); retries-- {
			err = t.check(ctx)
		}
		if err != nil {
			refused[declaration.Name] = err
		}
	}
	return refused, nil
}

func (t *tool) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, t.db.QueryTimeout)
	defer cancel()
	query, values, err := t.bind(make([]run.Value, len(t.declared)))
	if err != nil {
		return err
	}
	// The transaction keeps PgBouncer on one server connection until the statement is closed.
	tx, err := t.db.pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // Nothing has run, so there is nothing to undo.
	if t.db.Dialect == spec.SQLite {
		// Some drivers put off preparing until a statement runs. EXPLAIN compiles it without running it.
		if t.Verb != "EXPLAIN" {
			query = "EXPLAIN " + query
		}
		_, err := tx.ExecContext(ctx, query, values...)
		return err
	}
	statement, err := tx.PrepareContext(ctx, query)
	if err == nil {
		return statement.Close()
	}
	// MySQL's error 1295 says that a statement is valid but cannot be prepared. With no values, a call does not prepare it.
	if len(values) == 0 && strings.HasPrefix(err.Error(), "Error 1295") {
		return nil
	}
	return err
}
