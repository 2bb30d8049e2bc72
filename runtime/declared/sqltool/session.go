package sqltool

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// cleanupTimeout bounds the work that follows a call whose own context has ended.
const cleanupTimeout = 2 * time.Second

type executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// session is one call's connection.
type session struct {
	executor
	db   *database
	conn *sql.Conn
	// undo is the statement that makes the connection writable again.
	undo        string
	tx          *sql.Tx
	thread      thread
	interrupted bool
	// discard is true if the connection must not be used again.
	discard bool
	// generation is that of the SQLite file when the session began.
	generation int
	mayWrite   bool
}

// thread is a connection as a MySQL server knows it.
type thread struct {
	id              uint64
	server, version string
}

const threadQuery = "SELECT CONNECTION_ID(), CONCAT(@@hostname, ':', @@port), VERSION()"

func (t *thread) read(ctx context.Context, conn *sql.Conn) error {
	return conn.QueryRowContext(ctx, threadQuery).Scan(&t.id, &t.server, &t.version)
}

func (t *thread) isMariaDB() bool { return strings.Contains(t.version, "MariaDB") }

func (db *database) session(parent context.Context) (*session, error) {
	ctx, cancel := context.WithTimeout(parent, db.ConnectTimeout)
	defer cancel()
	generation := db.file.refresh(db.pool)
	conn, err := db.pool.Conn(ctx)
	switch {
	case err == nil:
		return &session{executor: conn, db: db, conn: conn, generation: generation}, nil
	case parent.Err() != nil:
		return nil, context.Cause(parent)
	case ctx.Err() != nil:
		return nil, fmt.Errorf("no connection to the database became available within %v", db.ConnectTimeout)
	}
	return nil, fmt.Errorf("cannot connect to the database: %w", err)
}

// prepare sets up the connection for a statement. The database itself refuses
// a read-only tool's writes, because a function call can hide a write from sqlscan.
func (s *session) prepare(ctx context.Context, t *tool) (err error) {
	if s.db.Dialect == spec.MySQL {
		if err := s.thread.read(ctx, s.conn); err != nil {
			return err
		}
	}
	if s.db.Dialect == spec.Postgres && t.Rows {
		s.db.arrayTypes.refresh(ctx, s.conn)
	}
	s.mayWrite = !t.Query && !t.readOnly
	switch {
	case !t.readOnly, s.db.Dialect == spec.Athena:
		return nil
	case s.db.Dialect == spec.SQLite:
		// SQLite's drivers accept a read-only transaction, and let it write.
		var already bool
		if err := s.conn.QueryRowContext(ctx, "PRAGMA query_only").Scan(&already); err != nil || already {
			return err
		}
		s.undo = "PRAGMA query_only = 0"
		_, err = s.conn.ExecContext(ctx, "PRAGMA query_only = 1")
		return err
	case s.db.Dialect == spec.MySQL && !t.Query:
		// A procedure can commit, and so leave a read-only transaction.
		s.discard = true
		_, err = s.conn.ExecContext(ctx, "SET SESSION TRANSACTION READ ONLY")
		return err
	}
	if s.tx, err = s.conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: true}); err == nil {
		s.executor = s.tx
	}
	return err
}

// close returns the connection to the pool as it was found, or discards it.
func (s *session) close() {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	var err error
	switch {
	case s.tx != nil:
		err = s.tx.Rollback()
	case s.undo != "":
		_, err = s.conn.ExecContext(ctx, s.undo)
	}
	s.discard = s.discard || err != nil || s.interrupted && s.db.Dialect != spec.SQLite
	s.db.file.release(s)
	if s.interrupted && s.thread.id != 0 {
		s.db.kill(ctx, s.thread)
	}
}

func (s *session) release() {
	if s.discard {
		_ = s.conn.Raw(func(any) error { return driver.ErrBadConn }) // database/sql closes a connection that returns this
	}
	s.conn.Close()
}

// kill stops a MySQL query, which runs on after its connection has closed. The
// call has already ended, so there is nobody to tell of a failure.
func (db *database) kill(ctx context.Context, target thread) {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return
	}
	defer conn.Close()
	// Behind a load balancer, the number could be that of somebody else's query.
	if own := new(thread); own.read(ctx, conn) == nil && own.server == target.server && own.id != target.id {
		_, _ = conn.ExecContext(ctx, "KILL QUERY "+strconv.FormatUint(target.id, 10))
	}
}
