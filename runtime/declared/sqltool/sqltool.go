// Package sqltool runs a config's SQL tools over database/sql. It links no
// driver: a program imports its own, or gives [declared.Options.DB].
package sqltool

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/internal/shared/sqlscan"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Open is the [declared.Kind] of SQL tools. Only generated code uses it.
func Open(ctx context.Context, config *spec.Config, opts declared.Options, set *run.Set) error {
	db := newDatabase(config.Database, opts)
	if err := db.connect(ctx, opts, set); err != nil {
		if db.pool == nil || ctx.Err() != nil || !isOutage(err) {
			return err
		}
		slog.WarnContext(ctx, "the database is unavailable, so SQL tools will fail until it is back", "error", err)
	}
	for _, declaration := range config.Tools {
		if declaration.SQL == "" {
			continue
		}
		t, err := db.newTool(declaration)
		if err != nil {
			return err
		}
		set.Funcs[declaration.Name] = t.call
	}
	return nil
}

type database struct {
	spec.Database
	pool        *sql.DB
	maxRows     int
	file        sqliteFile
	jsonColumns jsonColumns
	arrayTypes  arrayTypes
}

func newDatabase(config spec.Database, opts declared.Options) *database {
	// A config always sets these, but a caller of Connect need not.
	config.QueryTimeout = cmp.Or(config.QueryTimeout, 30*time.Second)
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 30*time.Second)
	config.MaxConnections = cmp.Or(config.MaxConnections, 10)
	return &database{Database: config, pool: opts.DB, maxRows: opts.MaxRows}
}

func (db *database) newTool(declaration spec.Tool) (*tool, error) {
	statement, err := sqlscan.Scan(db.Dialect, declaration.SQL)
	if err != nil {
		return nil, fmt.Errorf("tool %q: %w", declaration.Name, err)
	}
	t := &tool{db: db, Statement: statement, readOnly: declaration.ReadOnly, declared: declaration.Params, params: map[string]int{}}
	for i, p := range declaration.Params {
		t.params[p.Name] = i
	}
	return t, nil
}

type tool struct {
	*sqlscan.Statement
	db       *database
	declared []spec.Param
	params   map[string]int
	readOnly bool
	// untyped holds the placeholders, by number, whose type PostgreSQL cannot infer.
	untyped   sync.Map
	described atomic.Pointer[description]
	// hasLargeRows is set once a SQLite query has returned a large row.
	hasLargeRows atomic.Bool
}

func (t *tool) call(ctx context.Context, in run.Input) (run.Result, error) {
	if t.readOnly && t.Writes {
		return run.Result{}, errors.New("this tool is declared read-only, and its statement writes")
	}
	for retries := len(t.Placeholders) + t.db.MaxConnections; ; retries-- {
		result, err := t.attempt(ctx, in)
		_, stale := errors.AsType[staleError](err)
		if retries == 0 || !stale && !t.learnType(err) && !t.learnLargeRows(err) && !isOldPlan(err) {
			return result, err
		}
	}
}

// staleError means that a connection failed before the statement was sent, for
// example because the server has restarted. Another connection may work.
type staleError struct{ error }

func (t *tool) attempt(parent context.Context, in run.Input) (run.Result, error) {
	query, values, err := t.bind(in.Args)
	if err != nil {
		return run.Result{}, err
	}
	s, err := t.db.session(parent)
	if err != nil {
		return run.Result{}, err
	}
	defer s.close()
	tooSlow := fmt.Errorf("the query was stopped at its time limit of %v", t.db.QueryTimeout)
	ctx, cancel := context.WithTimeoutCause(parent, t.db.QueryTimeout, tooSlow)
	defer cancel()

	var result run.Result
	err = s.prepare(ctx, t)
	switch {
	case err != nil:
		err = staleError{err}
	case t.Rows:
		result, err = t.query(ctx, cancel, s, query, values, in.MaxBytes)
	default:
		result, err = t.execute(ctx, s, query, values)
	}
	s.interrupted = ctx.Err() != nil
	switch {
	case err == nil:
	case t.db.Dialect == spec.SQLite && isLocked(err):
		err = errors.New("the database is locked by another connection, which did not finish in time; try again later")
	case s.interrupted:
		err = context.Cause(ctx)
	}
	return result, err
}

func (t *tool) execute(ctx context.Context, s *session, query string, values []any) (run.Result, error) {
	outcome, err := s.ExecContext(ctx, query, values...)
	if err != nil {
		return run.Result{}, err
	}
	// The write has happened, so the call succeeds even if the driver cannot count the rows.
	count := "null"
	if t.db.Dialect == spec.SQLite && !t.ChangesRows {
		count = "0" // SQLite would give the count of an earlier statement
	} else if n, err := outcome.RowsAffected(); err == nil {
		count = strconv.FormatInt(n, 10)
	}
	return run.Result{JSON: []byte(`{"rows_affected":` + count + "}")}, nil
}
