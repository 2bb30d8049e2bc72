package sqltool

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// description holds a SQLite query's columns for one version of the database's schema.
type description struct {
	version    int64
	generation int
	columns    []column
}

// gatherSmallQuery collects a query's first rows, and fails at the first one that
// is large. That limits the memory without a running total, which is what makes
// gatherQuery about four times slower. SQLite has no function that raises an error,
// so it uses an invalid JSON path, which the message repeats.
const gatherSmallQuery = `WITH mcp_query(%[1]s) AS (%[2]s),
mcp_rows AS MATERIALIZED (
	SELECT +%[3]s FROM (SELECT * FROM mcp_query LIMIT %[4]d OFFSET 0)
	WHERE CASE WHEN %[5]s <= %[6]d THEN 1 ELSE json_extract('0', '` + largeRowMarker + `') END
)
SELECT * FROM mcp_rows`

const (
	largeRowMarker = "mcp_row_is_large"
	// smallRowsFactor times the byte limit is the most that gatherSmallQuery collects.
	smallRowsFactor = 32
)

// learnLargeRows reports whether err comes from a row that is too large for
// gatherSmallQuery. If so, the tool uses gatherQuery from then on.
func (t *tool) learnLargeRows(err error) bool {
	isLarge := err != nil && t.db.Dialect == spec.SQLite && t.Query && strings.Contains(err.Error(), largeRowMarker)
	if isLarge {
		t.hasLargeRows.Store(true)
	}
	return isLarge
}

// gatherQuery collects a query's first rows, up to a number of rows and of bytes.
//
// SQL can stop at a row count, but not at a running total. So each row after the
// byte limit is blanked and repeated, which reaches the row count at once. collect
// stops before those rows, because it counts at least as many bytes.
//
// OFFSET 0 keeps SQLite from merging the subquery, which would compute each column twice.
const gatherQuery = `WITH mcp_query(%[1]s) AS (%[2]s),
mcp_sized AS (
	SELECT *, total(%[3]s) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) - (%[3]s) <= %[4]d AS fits
	FROM (SELECT * FROM mcp_query LIMIT %[5]d OFFSET 0)
),
mcp_rows AS MATERIALIZED (
	SELECT %[6]s FROM mcp_sized
	CROSS JOIN json_each(iif(fits, '[0]', '[0' || replace(hex(zeroblob(%[5]d)), '00', ',0') || ']'))
	LIMIT %[5]d
)
SELECT * FROM mcp_rows`

// gather runs a SQLite query so that all its work is done before its first row
// comes, since modernc.org/sqlite cannot interrupt the search for a later one.
//
// The results are expressions, which have no declared type. That matters because a
// driver parses the text in a DATE or DATETIME column, which loses how it was
// written, and SQLite compares such values as text.
func (t *tool) gather(ctx context.Context, s *session, query string, values []any, maxBytes int) (*sql.Rows, []column, error) {
	columns, err := t.describeOnce(ctx, s, query, values)
	if err != nil {
		return nil, nil, err
	}
	// One row more than can fit shows that the result is cut.
	limit := min(t.db.maxRows, maxBytes/(len(columns)*len(`"":0,`))) + 1
	wrap := wrapSmallRows
	if t.hasLargeRows.Load() {
		wrap = wrapLargeRows
	}
	rows, err := s.QueryContext(ctx, wrap(query, columns, limit, maxBytes), values...)
	return rows, columns, err
}

func wrapSmallRows(query string, columns []column, maxRows, maxBytes int) string {
	var names, sizes []string
	for i := range columns {
		name := "c" + strconv.Itoa(i)
		// Only text and blobs sort from '' on, and this is cheaper than calling typeof.
		size := fmt.Sprintf("CASE WHEN %[1]s >= '' COLLATE BINARY THEN length(%[1]s) ELSE 0 END", name)
		names, sizes = append(names, name), append(sizes, size)
	}
	rowBytes := int64(min(maxBytes/maxRows, math.MaxInt32)) * smallRowsFactor
	return fmt.Sprintf(gatherSmallQuery,
		strings.Join(names, ","), query, strings.Join(names, ",+"), maxRows, sum(sizes), rowBytes)
}

func wrapLargeRows(query string, columns []column, maxRows, maxBytes int) string {
	var names, sizes, results []string
	for i, c := range columns {
		name := "c" + strconv.Itoa(i)
		names, sizes = append(names, name), append(sizes, leastSize(name, c))
		results = append(results, "iif(fits, "+name+", NULL)")
	}
	return fmt.Sprintf(gatherQuery,
		strings.Join(names, ","), query, sum(sizes), maxBytes, maxRows, strings.Join(results, ","))
}

// leastSize returns SQL for a number that is never more than the size of the column's value as JSON.
func leastSize(name string, c column) string {
	value := name
	if c.class == classJSON {
		value = fmt.Sprintf("iif(json_valid(%[1]s), json(%[1]s), %[1]s)", name) // without its spaces
	}
	return fmt.Sprintf("iif(typeof(%s) IN ('text', 'blob'), length(%s), 0)", name, value)
}

// sum adds terms in halves, since SQLite limits how deeply an expression may nest.
func sum(terms []string) string {
	if len(terms) == 1 {
		return terms[0]
	}
	return "(" + sum(terms[:len(terms)/2]) + " + " + sum(terms[len(terms)/2:]) + ")"
}

// describeOnce caches the columns, because finding them runs the query up to its first row.
func (t *tool) describeOnce(ctx context.Context, s *session, query string, values []any) ([]column, error) {
	var version int64
	if err := s.conn.QueryRowContext(ctx, "PRAGMA schema_version").Scan(&version); err != nil {
		return nil, err
	}
	if known := t.described.Load(); known != nil && known.version == version && known.generation == s.generation {
		return known.columns, nil
	}
	rows, columns, err := t.stream(ctx, s, query, values)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	t.described.Store(&description{version, s.generation, columns})
	return columns, rows.Err()
}
