package sqltool

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// query runs a statement that gives rows. abandon ends it early.
func (t *tool) query(ctx context.Context, abandon func(), s *session, query string, values []any, maxBytes int) (run.Result, error) {
	isJSON, err := t.db.jsonColumns.test(ctx, s, t.Aliases)
	if err != nil {
		return run.Result{}, err
	}
	rows, err := s.QueryContext(ctx, query, values...)
	if err != nil {
		return run.Result{}, err
	}
	defer func(first *sql.Rows) { first.Close() }(rows)
	columns, err := describe(rows, t.db.Dialect, isJSON)
	if err != nil {
		return run.Result{}, err
	}
	if t.db.Dialect == spec.SQLite && t.Query && slices.ContainsFunc(columns, column.isTime) {
		rows.Close()
		if rows, err = s.QueryContext(ctx, asStored(query, len(columns)), values...); err != nil {
			return run.Result{}, err
		}
		defer rows.Close()
	}
	result, err := t.db.collect(rows, columns, maxBytes)
	if err != nil {
		return run.Result{}, err
	}
	if result.Notice != "" && (t.Query || t.readOnly) {
		// Closing alone would read all the remaining rows.
		abandon()
		return result, nil
	}
	// A write must run to its end, where it can still fail.
	for rows.Next() {
	}
	return result, rows.Err()
}

// asStored hides the declared types of a SQLite query's columns. A driver
// parses the text in a DATE or DATETIME column, which loses how it was
// written, and SQLite compares such values as text.
func asStored(query string, columns int) string {
	names := make([]string, columns)
	for i := range names {
		names[i] = "c" + strconv.Itoa(i)
	}
	return "WITH mcp_stored(" + strings.Join(names, ",") + ") AS (" + query + ") SELECT +" + strings.Join(names, ",+") + " FROM mcp_stored"
}

// collect writes whole rows until there are no more, or one would pass a limit.
func (db *database) collect(rows *sql.Rows, columns []column, maxBytes int) (run.Result, error) {
	cells, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range cells {
		targets[i] = &cells[i]
	}
	out, notice := []byte{'['}, ""
	for count := 0; notice == "" && rows.Next(); count++ {
		if count == db.maxRows {
			notice = fmt.Sprintf(`{"truncated":true,"returned_rows":%d,"limit_rows":%d}`, count, db.maxRows)
			break
		}
		if err := rows.Scan(targets...); err != nil {
			return run.Result{}, err
		}
		before := len(out)
		if count > 0 {
			out = append(out, ',')
		}
		if out = appendRow(out, columns, cells); len(out)+len("]") > maxBytes {
			out, notice = out[:before], fmt.Sprintf(`{"truncated":true,"returned_rows":%d,"limit_bytes":%d}`, count, maxBytes)
		}
	}
	return run.Result{JSON: append(out, ']'), Notice: notice}, rows.Err()
}

func appendRow(out []byte, columns []column, cells []any) []byte {
	out = append(out, '{')
	for i, c := range columns {
		if i > 0 {
			out = append(out, ',')
		}
		out = c.append(append(out, c.key...), cells[i])
	}
	return append(out, '}')
}
