// Package rivertasks keeps a server's tasks in a database, and runs them on the
// River job queue. Tasks then survive a restart, and with PostgreSQL any replica
// can run, read, answer or cancel any task.
//
//	store, err := rivertasks.OpenPostgres(ctx, db, rivertasks.Options{})
//	if err != nil {
//		return err
//	}
//	defer store.Close()
//	return runtime.Run(ctx, runtime.Options{Tasks: store}, MCPRouter())
package rivertasks

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"

	"github.com/mcpgen/mcpgen/runtime"
)

// Options configure a store. The zero value of every field is a working default.
type Options struct {
	// Schema is the PostgreSQL schema that holds the store's tables and River's.
	// Replicas share it, and different servers each need their own. So does a
	// program's own use of River. The default is "mcpgen_tasks". SQLite ignores it.
	Schema string
	// Workers limits the tasks that this process runs at once. Others wait in the queue. The default is 256.
	Workers int
	// MaxTasks limits the stored tasks, including those that have ended and not yet
	// expired. Replicas may together pass it for a few seconds. The default is 100,000.
	MaxTasks int
	// RescueAfter is how long a process may go without reporting that it still
	// runs a task, before the task is taken from it. The default is 20 seconds.
	RescueAfter time.Duration
	// GracePeriod is how long Close lets running tasks finish. The default is 10 seconds.
	GracePeriod time.Duration
	// Logger gets the store's log, and River's warnings. The default is [slog.Default].
	Logger *slog.Logger
}

var schemaName = regexp.MustCompile(`^[a-z_][a-z0-9_]{0,39}$`)

func (o Options) withDefaults() (Options, error) {
	o.Schema = cmp.Or(o.Schema, "mcpgen_tasks")
	o.Workers, o.MaxTasks = cmp.Or(o.Workers, 256), cmp.Or(o.MaxTasks, 100_000)
	o.RescueAfter, o.GracePeriod = cmp.Or(o.RescueAfter, 20*time.Second), cmp.Or(o.GracePeriod, 10*time.Second)
	o.Logger = cmp.Or(o.Logger, slog.Default())
	switch {
	case !schemaName.MatchString(o.Schema):
		return o, fmt.Errorf("the schema %q is not a plain name; use up to 40 lower-case letters, digits and underscores", o.Schema)
	case o.Workers < 0 || o.MaxTasks < 0 || o.GracePeriod < 0:
		return o, errors.New("a limit or a timeout in the options is negative; leave it zero for the default")
	case o.RescueAfter < time.Second:
		return o, errors.New("the option RescueAfter is under a second, which would take tasks from servers that are running them")
	}
	return o, nil
}

// Store is a [runtime.TaskStore]. Put it in the options of one server.
type Store struct {
	db      *sql.DB
	dialect dialect
	opts    Options
	client  *river.Client[*sql.Tx]
	// turns limits how many connections the tasks use, so that hundreds of them cannot exhaust the database's.
	turns chan struct{}
	// stored is the number of tasks at the last count, plus those that this process has added since.
	stored atomic.Int64

	mu  sync.Mutex
	run func(context.Context, string, []byte) error
	// running holds the jobs that this process is working on, by their ids.
	running map[int64]context.CancelFunc

	stopUpkeep context.CancelFunc
	upkeep     sync.WaitGroup
}

var _ runtime.TaskStore = (*Store)(nil)

// OpenPostgres returns a store in a PostgreSQL database. It creates or upgrades
// its schema and tables, which several replicas may do at once.
func OpenPostgres(ctx context.Context, db *sql.DB, opts Options) (*Store, error) {
	opts, err := opts.withDefaults()
	if err != nil {
		return nil, err
	}
	if db.Stats().MaxOpenConnections == 1 {
		return nil, errors.New("the task store needs more than one connection to PostgreSQL; raise SetMaxOpenConns")
	}
	return open(ctx, db, postgres(opts.Schema, riverdatabasesql.New(db)), opts)
}

// OpenSQLite returns a store in a SQLite database, which should be a file of its
// own. It creates or upgrades its tables, and limits db to one connection, as River requires.
func OpenSQLite(ctx context.Context, db *sql.DB, opts Options) (*Store, error) {
	opts, err := opts.withDefaults()
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return open(ctx, db, sqlite(riversqlite.New(db)), opts)
}

func open(ctx context.Context, db *sql.DB, d dialect, opts Options) (*Store, error) {
	const maxConnections = 8
	s := &Store{
		db: db, dialect: d, opts: opts,
		turns: make(chan struct{}, maxConnections), running: map[int64]context.CancelFunc{},
	}
	logger := slog.New(warningsOnly{opts.Logger.Handler()})
	if err := s.migrate(ctx, logger); err != nil {
		return nil, fmt.Errorf("preparing the task store's tables: %w", err)
	}
	if err := s.count(ctx); err != nil {
		return nil, err
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, &worker{store: s})
	var err error
	s.client, err = river.NewClient(d.driver, &river.Config{
		Schema: d.schema, Logger: logger, Workers: workers,
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: opts.Workers}},
		// database/sql cannot listen for notifications. A call waits a moment for its task, so the queue is read often.
		FetchPollInterval: 100 * time.Millisecond, FetchCooldown: 20 * time.Millisecond,
		// The server limits how long a handler runs.
		JobTimeout:      -1,
		SoftStopTimeout: opts.GracePeriod,
		// A job holds nothing that is needed once it is over.
		CompletedJobRetentionPeriod: time.Hour, CancelledJobRetentionPeriod: time.Hour, DiscardedJobRetentionPeriod: time.Hour,
	})
	if err != nil {
		return nil, fmt.Errorf("configuring River: %w", err)
	}
	return s, nil
}

// Start begins to run tasks. [runtime.NewServer] calls it.
func (s *Store) Start(run func(ctx context.Context, id string, request []byte) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.run != nil {
		return errors.New("another server uses it; open a store for each server")
	}
	if err := s.client.Start(context.Background()); err != nil {
		return fmt.Errorf("starting River: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	s.run, s.stopUpkeep = run, stop
	s.upkeep.Go(func() { s.keepUp(ctx) })
	return nil
}

// Close takes no more tasks from the queue, and lets the running ones finish within
// the grace period. It then ends their contexts, and leaves them to another replica
// or to the next start, as after a crash. It does not close the database.
func (s *Store) Close() error {
	s.mu.Lock()
	stopUpkeep := s.stopUpkeep
	s.mu.Unlock()
	if stopUpkeep == nil {
		return nil
	}
	// The upkeep goes on until the tasks have stopped, or another replica would take them.
	defer s.upkeep.Wait()
	defer stopUpkeep()
	const timeToReturn = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), s.opts.GracePeriod+timeToReturn)
	defer cancel()
	if err := s.client.Stop(ctx); err != nil {
		return fmt.Errorf("waiting for the running tasks to stop: %w", err)
	}
	return nil
}

// warningsOnly hides River's routine messages.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
