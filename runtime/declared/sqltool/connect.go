package sqltool

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

const (
	inMemory = ":memory:"
	// maxStartWait is how long start-up waits for a database that does not answer. A host gives up soon after.
	maxStartWait = 10 * time.Second
)

// connect opens the pool, unless the program gave its own, and checks that the database
// can be used. If only that check fails, db.pool is set.
func (db *database) connect(ctx context.Context, opts declared.Options, set *run.Set) error {
	if db.pool != nil {
		return nil
	}
	driver, err := findDriver(db.Dialect)
	if err != nil {
		return err
	}
	source, err := db.source(opts)
	if err != nil {
		return err
	}
	dsn, err := db.dataSourceName(source)
	if err != nil {
		return err
	}
	if driver == "pgx" {
		dsn = withUnnamedStatements(dsn)
	}
	ctx, cancel := context.WithTimeout(ctx, db.ConnectTimeout)
	defer cancel()
	if source == inMemory {
		if err := db.seed(ctx, driver, dsn, set); err != nil {
			return err
		}
	}
	if db.pool, err = sql.Open(driver, dsn); err != nil {
		return errBadURL() // the driver's error may quote a part of the password
	}
	set.Closers = append(set.Closers, db.pool)
	db.pool.SetMaxOpenConns(db.MaxConnections)
	db.pool.SetMaxIdleConns(db.MaxConnections)
	// Servers and firewalls drop idle connections without telling the client.
	db.pool.SetConnMaxIdleTime(3 * time.Minute)
	if db.Dialect == spec.SQLite && source != inMemory {
		db.file.maxIdle = db.MaxConnections
		db.file.path, _ = filepath.Abs(source) // sqliteName has reported any error
	}
	return db.ping(ctx, source)
}

func (db *database) ping(ctx context.Context, source string) error {
	ctx, cancel := context.WithTimeout(ctx, maxStartWait)
	defer cancel()
	if db.Dialect == spec.SQLite {
		db.file.refresh(db.pool)
		// Opening reads nothing, and so would accept any file.
		if _, err := db.pool.ExecContext(ctx, "SELECT count(*) FROM sqlite_master"); err != nil {
			return fmt.Errorf("cannot read the SQLite database %s: %w", source, err)
		}
	} else if err := db.pool.PingContext(ctx); err != nil {
		return db.connectError(err)
	}
	return nil
}

func (db *database) connectError(err error) error {
	// pgx quotes a URL that it cannot parse, in which it may not find the password to hide.
	if strings.Contains(err.Error(), "cannot parse `") {
		return errBadURL()
	}
	return fmt.Errorf("cannot connect to the %s database: %w", db.Dialect, err)
}

func findDriver(dialect spec.Dialect) (string, error) {
	var names []string
	var module string
	switch dialect {
	case spec.SQLite:
		names, module = []string{"sqlite", "sqlite3"}, "modernc.org/sqlite"
	case spec.Postgres:
		names, module = []string{"pgx", "postgres"}, "github.com/jackc/pgx/v5/stdlib"
	case spec.MySQL:
		names, module = []string{"mysql"}, "github.com/go-sql-driver/mysql"
	default:
		return "", fmt.Errorf("there is no built-in driver for %s; compile the config with //mcp:config, "+
			"and give a *sql.DB in declared.Options.DB", dialect)
	}
	for _, name := range names {
		if slices.Contains(sql.Drivers(), name) {
			return name, nil
		}
	}
	return "", fmt.Errorf("no %s driver is linked; add import _ %q, or give a *sql.DB in declared.Options.DB", dialect, module)
}

// source returns the database's path or URL.
func (db *database) source(opts declared.Options) (string, error) {
	if opts.Database != "" {
		return opts.Database, nil
	}
	key := "database.url"
	if db.Dialect == spec.SQLite {
		key = "database.file_path"
	}
	if opts.LookupEnv == nil {
		opts.LookupEnv = os.LookupEnv
	}
	source, err := run.Env(opts.LookupEnv).Resolve(key, db.Source)
	switch {
	case err != nil:
		return "", err
	case source == "":
		return "", fmt.Errorf("the config does not say where the database is; set %s, "+
			"or give --database (Options.Database in Go)", key)
	case db.Dialect == spec.SQLite && source != inMemory && !filepath.IsAbs(source) && !strings.Contains(source, "://"):
		return filepath.Join(opts.Dir, source), nil
	}
	return source, nil
}

func (db *database) dataSourceName(source string) (string, error) {
	scheme, rest, isURL := strings.Cut(source, "://")
	switch scheme = strings.ToLower(scheme); {
	case db.Dialect == spec.SQLite && !isURL:
		return db.sqliteName(source)
	case isURL && db.Dialect != spec.SQLite && hasStrayPassword(rest):
		return "", errBadURL()
	case db.Dialect == spec.MySQL && (scheme == "mysql" || scheme == "mariadb"):
		return mysqlName(source)
	case !isURL:
		return source, nil // in the driver's own form
	case db.Dialect == spec.Postgres && (scheme == "postgres" || scheme == "postgresql"):
		// The driver would end a password at its first @, and take the rest for the host.
		authority, _, _ := strings.Cut(rest, "/")
		authority, _, _ = strings.Cut(authority, "?")
		return scheme + "://" + strings.Replace(rest, "@", "%40", max(strings.Count(authority, "@")-1, 0)), nil
	case db.Dialect == spec.SQLite:
		return "", errors.New("the config's database type is sqlite, which takes a file's path and not a URL")
	}
	return "", fmt.Errorf("the config's database type is %[1]s, so its URL must start with %[1]s://", db.Dialect)
}

// hasStrayPassword reports whether the password has an unescaped / or #. Parts of it
// would then be read as the host, port or database name, and appear in errors.
func hasStrayPassword(afterScheme string) bool {
	beforeQuery, _, _ := strings.Cut(afterScheme, "?")
	end := strings.IndexAny(beforeQuery, "/#")
	return end >= 0 && strings.Contains(beforeQuery[end:], "@")
}

func errBadURL() error {
	return errors.New("the database URL or one of its options is not valid; " +
		"write it as scheme://user:password@host:port/name, with the password percent-encoded")
}

func (db *database) sqliteName(path string) (string, error) {
	// The wait for a lock ends before the query's time does, so that the error can name the lock.
	settings := fmt.Sprintf("&_foreign_keys=1&_busy_timeout=%d", db.QueryTimeout.Milliseconds()*2/3)
	if path == inMemory {
		// Each connection to ":memory:" would have a database of its own.
		return "file:/" + rand.Text() + "?vfs=memdb" + settings, nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the SQLite database %s does not exist; create it, "+
			"or name another with --database (Options.Database in Go)", path)
	}
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return file.String() + "?mode=rw" + settings, nil
}

// seed fills an in-memory database, through a connection that stays open
// outside the pool, because the data is lost when the last connection closes.
func (db *database) seed(ctx context.Context, driver, dsn string, set *run.Set) error {
	keeper, err := sql.Open(driver, dsn)
	if err != nil {
		return err
	}
	set.Closers = append(set.Closers, keeper)
	if _, err := keeper.ExecContext(ctx, cmp.Or(db.Seed, "SELECT 1")); err != nil {
		return fmt.Errorf("database.seed_file: %w", err)
	}
	// An open transaction would lock every other connection out.
	if _, err := keeper.ExecContext(ctx, "BEGIN; COMMIT"); err != nil {
		return fmt.Errorf("database.seed_file leaves a transaction open; end it with COMMIT: %w", err)
	}
	return nil
}
