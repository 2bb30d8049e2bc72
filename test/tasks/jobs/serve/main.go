// Serve serves the tools of package jobs, with their tasks in a database.
package main

import (
	"context"
	"database/sql"
	"flag"
	"log"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/rivertasks"
	"github.com/mcpgen/mcpgen/test/tasks/jobs"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	var (
		tools     jobs.Tools
		opts      runtime.Options
		storeOpts = rivertasks.Options{GracePeriod: 100 * time.Millisecond}
	)
	flag.StringVar(&tools.Server, "name", "", "the name of this replica")
	flag.StringVar(&tools.Folder, "folder", "", "the folder that is shared with the test")
	flag.StringVar(&storeOpts.Schema, "schema", "", "the PostgreSQL schema")
	flag.DurationVar(&storeOpts.RescueAfter, "rescue-after", 0, "when a crashed replica's tasks are rescued")
	driver, source := flag.String("driver", "pgx", "pgx or sqlite"), flag.String("source", "", "the database")
	opts.RegisterFlags(flag.CommandLine)
	flag.Parse()

	db, err := sql.Open(*driver, *source)
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxIdleConns(16)
	open := rivertasks.OpenPostgres
	if *driver == "sqlite" {
		open = rivertasks.OpenSQLite
	}
	store, err := open(ctx, db, storeOpts)
	if err != nil {
		return err
	}
	defer store.Close()
	opts.Tasks = store
	return runtime.Run(ctx, opts, tools.MCPRouter())
}
