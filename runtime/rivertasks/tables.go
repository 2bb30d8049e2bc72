package rivertasks

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"strings"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"
)

// format is the version of the tables below. The documents inside them have a version of their own.
const format = 1

const formatTable = `CREATE TABLE IF NOT EXISTS {schema}mcpgen_task_format (version integer PRIMARY KEY)`

// A task is in a table of its own, and not in its River job, because it changes while
// it runs, and because jsonb would refuse some JSON and reorder the rest. The row names
// the one job that may run the task, and lease_ms is when that job counts as dead.
var tables = []string{
	`CREATE TABLE {schema}mcpgen_task (
		id text PRIMARY KEY,
		job_id bigint NOT NULL,
		done boolean NOT NULL,
		expires_ms bigint NOT NULL,
		lease_ms bigint NOT NULL,
		state {bytes} NOT NULL,
		request {bytes}
	)`,
	`CREATE INDEX mcpgen_task_expires ON {schema}mcpgen_task (expires_ms)`,
	`CREATE INDEX mcpgen_task_unfinished ON {schema}mcpgen_task (job_id) WHERE NOT done`,
}

// dialect holds what differs between PostgreSQL and SQLite.
type dialect struct {
	driver riverdriver.Driver[*sql.Tx]
	// schema is empty for SQLite.
	schema string
	// words fills in {schema}, {bytes} and {now}, which is the database's time in Unix milliseconds.
	words *strings.Replacer
}

func postgres(schema string, driver riverdriver.Driver[*sql.Tx]) dialect {
	return dialect{driver: driver, schema: schema, words: strings.NewReplacer(
		"{schema}", `"`+schema+`".`, "{bytes}", "bytea", "{now}", "(extract(epoch FROM clock_timestamp()) * 1000)::bigint",
	)}
}

func sqlite(driver riverdriver.Driver[*sql.Tx]) dialect {
	return dialect{driver: driver, words: strings.NewReplacer(
		"{schema}", "", "{bytes}", "blob", "{now}", "CAST((julianday('now') - julianday('1970-01-01')) * 86400000 AS integer)",
	)}
}

// sql returns a statement in the store's dialect.
func (s *Store) sql(statement string) string { return s.dialect.words.Replace(statement) }

func (s *Store) migrate(ctx context.Context, logger *slog.Logger) error {
	if s.dialect.schema != "" {
		// Replicas take turns. The lock lasts as long as this transaction, which does nothing else.
		lock, err := s.db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = lock.Rollback() }()
		if _, err := lock.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext($1))`, "mcpgen "+s.dialect.schema); err != nil {
			return err
		}
		if err := s.createSchema(ctx); err != nil {
			return err
		}
	}
	if err := s.createTables(ctx); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(s.dialect.driver, &rivermigrate.Config{Schema: s.dialect.schema, Logger: logger})
	if err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

// createSchema looks first, because even IF NOT EXISTS needs the right to create schemas.
func (s *Store) createSchema(ctx context.Context) error {
	var exists bool
	err := s.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = $1)`, s.dialect.schema).Scan(&exists)
	if err == nil && !exists {
		_, err = s.db.ExecContext(ctx, `CREATE SCHEMA "`+s.dialect.schema+`"`)
	}
	return err
}

func (s *Store) createTables(ctx context.Context) error {
	return s.inTransaction(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, s.sql(formatTable)); err != nil {
			return err
		}
		var stored int
		row := tx.QueryRowContext(ctx, s.sql(`SELECT coalesce(max(version), 0) FROM {schema}mcpgen_task_format`))
		if err := row.Scan(&stored); err != nil || stored == format {
			return err
		}
		if stored > format {
			return fmt.Errorf("they have format %d, and this program knows format %d; upgrade it", stored, format)
		}
		for _, statement := range tables {
			if _, err := tx.ExecContext(ctx, s.sql(statement)); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, s.sql(`INSERT INTO {schema}mcpgen_task_format VALUES ($1)`), format)
		return err
	})
}
