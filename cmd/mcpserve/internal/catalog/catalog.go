// Package catalog reads a database's tables and views, and declares read-only tools for them.
package catalog

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/draft"
	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/declared/sqltool"
)

// table is a table or a view.
type table struct {
	// schema is empty except on PostgreSQL.
	schema, name, comment string
	isView                bool
	columns               []*column
	// identity is the primary key, or else a unique key that cannot be NULL. It may be empty.
	identity []*column
}

type column struct {
	name, sqlType, comment string
	notNull                bool
	// enum holds the values of a PostgreSQL enum.
	enum []string
	// isKey is true for a column of an index or of a foreign key.
	isKey bool
	// references names the table that a foreign key points to.
	references string
}

// Import adds a list tool and a get tool for each table of a database to config.
// source is the path of a SQLite file, or a server's URL.
func Import(ctx context.Context, source string, config *draft.Config) error {
	d, err := dialectOf(source)
	if err != nil {
		return err
	}
	// Connect checks this too, but its advice is a flag that import does not have.
	if _, err := os.Stat(source); d.name == spec.SQLite && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist; give the path of a SQLite file, or a database's URL", source)
	}
	db, closer, err := sqltool.Connect(ctx, spec.Database{Dialect: d.name}, declared.Options{Database: source})
	if err != nil {
		return err
	}
	defer closer.Close()
	tables, err := d.readTables(ctx, db)
	if err != nil {
		return fmt.Errorf("cannot list the tables: %w", err)
	}
	if len(tables) == 0 {
		return errors.New("the database has no table or view that can be read; " + d.whenEmpty)
	}
	config.AddSection("server").Text("name", config.Name()).Text("version", "1.0.0")
	if err := addDatabase(config, d.name, source); err != nil {
		return err
	}
	names := draft.Names{}
	for _, t := range tables {
		if err := d.readDetails(ctx, db, t); err != nil {
			// A view can outlive the table that it reads, for example.
			config.Skip(config.Pos(), t.String(), err.Error())
			continue
		}
		d.addTools(config, t, names)
	}
	return nil
}

func addDatabase(config *draft.Config, dialect spec.Dialect, source string) error {
	section := config.AddSection("database").Text("type", string(dialect))
	if dialect != spec.SQLite {
		if mayHoldSecret(source) {
			source = config.Variable("DATABASE_URL")
		}
		section.Text("url", source)
		return nil
	}
	path, err := relativePath(filepath.Dir(config.Path), source)
	section.Text("file_path", path)
	return err
}

func mayHoldSecret(source string) bool {
	parsed, err := url.Parse(source)
	if err != nil {
		return true
	}
	_, hasPassword := parsed.User.Password()
	return hasPassword || safeurl.QuerySecrets(source) != nil
}

// relativePath returns the path of file as a config in dir should write it.
func relativePath(dir, file string) (string, error) {
	dir, dirErr := filepath.Abs(dir)
	file, fileErr := filepath.Abs(file)
	relative, err := filepath.Rel(dir, file)
	if err == nil && filepath.IsLocal(relative) {
		// The prefix keeps a name such as env:x from being read as a variable.
		file = "./" + relative
	}
	return filepath.ToSlash(file), errors.Join(dirErr, fileErr)
}

func (t *table) String() string {
	kind := "table"
	if t.isView {
		kind = "view"
	}
	return kind + " " + t.displayName()
}

func (t *table) displayName() string {
	if t.schema == "" || t.schema == "public" {
		return t.name
	}
	return t.schema + "." + t.name
}

func (d *dialect) readTables(ctx context.Context, db *sql.DB) (tables []*table, err error) {
	err = eachRow(ctx, db, d.tables, nil, func(rows *sql.Rows) error {
		t := new(table)
		tables = append(tables, t)
		return rows.Scan(&t.schema, &t.name, &t.isView, &t.comment)
	})
	return tables, err
}

func (d *dialect) readDetails(ctx context.Context, db *sql.DB, t *table) error {
	err := eachRow(ctx, db, d.columns, []any{d.argument(t)}, func(rows *sql.Rows) error {
		c := new(column)
		var enum []byte
		if err := rows.Scan(&c.name, &c.sqlType, &c.notNull, &c.comment, &enum); err != nil {
			return err
		}
		t.columns = append(t.columns, c)
		if enum == nil {
			return nil
		}
		return json.Unmarshal(enum, &c.enum)
	})
	if err != nil {
		return err
	}
	if len(t.columns) == 0 {
		return errors.New("it has no column that this account can read")
	}
	return d.readKeys(ctx, db, t)
}

// key is an index or a foreign key.
type key struct {
	name    string
	columns []*column
	// identifies is true if no two rows can have the same values in the columns.
	identifies bool
}

func (d *dialect) readKeys(ctx context.Context, db *sql.DB, t *table) error {
	columns := map[string]*column{}
	for _, c := range t.columns {
		columns[c.name] = c
	}
	var keys []*key
	args := slices.Repeat([]any{d.argument(t)}, d.keyBinds)
	err := eachRow(ctx, db, d.keys, args, func(rows *sql.Rows) error {
		var kind keyKind
		var name, columnName, references string
		if err := rows.Scan(&kind, &name, &columnName, &references); err != nil {
			return err
		}
		if len(keys) == 0 || keys[len(keys)-1].name != name {
			keys = append(keys, &key{name: name, identifies: kind <= uniqueKey})
		}
		k, c := keys[len(keys)-1], columns[columnName]
		if c == nil { // an expression, or a column that the account cannot read
			k.identifies = false
			return nil
		}
		c.isKey = true
		if kind == foreignKey {
			c.references = references
		}
		k.columns = append(k.columns, c)
		k.identifies = k.identifies && (c.notNull || kind == primaryKey)
		return nil
	})
	for _, k := range keys {
		if k.identifies {
			t.identity = k.columns
			break
		}
	}
	return err
}

func eachRow(ctx context.Context, db *sql.DB, query string, args []any, read func(*sql.Rows) error) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := read(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// driverForm matches the drivers' own connection strings, which would otherwise be taken for a file's path.
var driverForm = regexp.MustCompile(`@(\w+\(.*\))?/|(^|\s)(host|dbname|user|password)\s*=`)

func dialectOf(source string) (*dialect, error) {
	scheme, _, isURL := strings.Cut(source, "://")
	if !isURL && !driverForm.MatchString(source) {
		return &sqlite, nil
	}
	switch strings.ToLower(scheme) {
	case "postgres", "postgresql":
		return &postgres, nil
	case "mysql", "mariadb":
		return &mysql, nil
	}
	// The message does not quote the source, because it may hold a password.
	return nil, errors.New("give the path of a SQLite file, or a URL that starts with postgres:// or mysql://")
}
