package config

import (
	"path/filepath"
	"time"

	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

const inMemory = ":memory:"

func (l *loader) database(t *table) {
	l.hasDatabase = t.present
	if !t.present {
		return
	}
	db := &l.Spec.Database
	if !t.has("type") {
		t.required("type")
	}
	db.Dialect = spec.Dialect(t.choice("type", "sqlite", "postgres", "postgresql", "mysql", "mariadb", "athena"))
	switch db.Dialect {
	case "postgresql":
		db.Dialect = spec.Postgres
	case "mariadb":
		db.Dialect = spec.MySQL
	default:
	}
	ignore(t.text, "url", "file_path", "database", "workgroup", "output_location")
	if key := sourceKey(t, db.Dialect); key != "" {
		db.Source = t.address(key)
		hasPassword := db.Dialect != spec.SQLite && embeddedPassword.MatchString(db.Source.Text)
		if hasPassword || safeurl.QuerySecrets(db.Source.Text) != nil {
			l.noteSecret(t, key)
		}
	}
	db.QueryTimeout = t.timeout("query_timeout_ms", time.Millisecond, 30*time.Second)
	t.section("pool", func(t *table) {
		db.ConnectTimeout = t.timeout("connection_timeout_seconds", time.Second, 30*time.Second)
		db.MaxConnections = t.countOr("max_connections", 10)
		if db.MaxConnections == 0 {
			t.Errorf(t.posOf("max_connections"), "database.pool.max_connections must be at least 1")
		}
	})
	t.each("tables", func(t *table) { ignore(t.text, "name", "description") })
	l.seed(t)
}

// sourceKey returns the key that says where the database is.
func sourceKey(t *table, dialect spec.Dialect) string {
	keys := []string{"url"}
	if dialect == spec.SQLite {
		keys = []string{"file_path", "database", "url"}
	}
	for _, key := range keys {
		if t.has(key) {
			return key
		}
	}
	return ""
}

func (l *loader) seed(t *table) {
	db, file := &l.Spec.Database, t.word("seed_file")
	if file == "" {
		return
	}
	if db.Dialect != spec.SQLite || db.Source.Text != inMemory {
		t.Errorf(t.posOf("seed_file"), "seed_file fills only an in-memory database; "+
			"set type = \"sqlite\" and file_path = %q", inMemory)
		return
	}
	path := file
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(t.path), file)
	}
	var err error
	if db.Seed, err = readText(path); err != nil {
		t.Errorf(t.posOf("seed_file"), "%s: %v", file, err)
	}
}
