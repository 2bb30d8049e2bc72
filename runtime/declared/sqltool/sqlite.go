package sqltool

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"
)

// description holds a SQLite query's columns for one version of the database's schema.
type description struct {
	version int64
	columns []column
}

// gather runs a SQLite query so that all its work is done before its first row
// comes, since modernc.org/sqlite cannot interrupt the search for a later one.
//
// The unary plus hides each column's declared type. A driver parses the text in
// a DATE or DATETIME column, which loses how it was written, and SQLite
// compares such values as text.
func (t *tool) gather(ctx context.Context, s *session, query string, values []any, maxBytes int) (*sql.Rows, []column, error) {
	columns, err := t.describeOnce(ctx, s, query, values)
	if err != nil {
		return nil, nil, err
	}
	names := make([]string, len(columns))
	for i := range names {
		names[i] = "c" + strconv.Itoa(i)
	}
	// One row more than can fit shows that the result is cut.
	limit := min(t.db.maxRows, maxBytes/(len(columns)*len(`"":0,`))) + 1
	rows, err := s.QueryContext(ctx, fmt.Sprintf(
		"WITH mcp_query(%s) AS (%s), mcp_rows AS MATERIALIZED (SELECT +%s FROM mcp_query LIMIT %d) SELECT * FROM mcp_rows",
		strings.Join(names, ","), query, strings.Join(names, ",+"), limit), values...)
	return rows, columns, err
}

// describeOnce caches the columns, because finding them runs the query up to its first row.
func (t *tool) describeOnce(ctx context.Context, s *session, query string, values []any) ([]column, error) {
	var version int64
	if err := s.conn.QueryRowContext(ctx, "PRAGMA schema_version").Scan(&version); err != nil {
		return nil, err
	}
	if known := t.described.Load(); known != nil && known.version == version {
		return known.columns, nil
	}
	rows, columns, err := t.stream(ctx, s, query, values)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	t.described.Store(&description{version, columns})
	return columns, rows.Err()
}
