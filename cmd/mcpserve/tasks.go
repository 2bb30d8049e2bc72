package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/rivertasks"
)

// useTaskDatabase gives the server a task store in a SQLite file or a PostgreSQL database.
func useTaskDatabase(ctx context.Context, source string, server *runtime.Options) (closeStore func(), err error) {
	db, openStore, err := openTaskDatabase(source)
	if err != nil {
		return nil, fmt.Errorf("--task-database: %w", err)
	}
	store, err := openStore(ctx, db, rivertasks.Options{Logger: server.Logger, GracePeriod: server.GracePeriod})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("--task-database: %w", err), db.Close())
	}
	server.Tasks = store
	return func() {
		if err := errors.Join(store.Close(), db.Close()); err != nil {
			fmt.Fprintln(os.Stderr, "mcpserve:", err)
		}
	}, nil
}

type storeOpener func(context.Context, *sql.DB, rivertasks.Options) (*rivertasks.Store, error)

func openTaskDatabase(source string) (*sql.DB, storeOpener, error) {
	scheme, _, isURL := strings.Cut(source, "://")
	if scheme == "postgres" || scheme == "postgresql" {
		db, err := sql.Open("pgx", source)
		if err == nil {
			const connections = 16
			db.SetMaxOpenConns(connections)
			db.SetMaxIdleConns(connections)
		}
		return db, rivertasks.OpenPostgres, err
	}
	// Without the second test, "host=db password=secret" would become the name of a file.
	if isURL || strings.Contains(source, "=") {
		return nil, nil, errors.New("give a postgres:// URL, or the path of a SQLite file")
	}
	// The file holds callers' arguments and results, and SQLite would let every user read it.
	file, err := os.OpenFile(source, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, nil, err
	}
	if err := file.Close(); err != nil {
		return nil, nil, err
	}
	// With these settings, several processes can share the file, as the stdio servers of several hosts do.
	const settings = "?_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_txlock=immediate"
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(source)+settings)
	return db, rivertasks.OpenSQLite, err
}
