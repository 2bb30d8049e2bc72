package sqltool

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// query runs a statement that returns rows. Calling abandon cancels it.
func (t *tool) query(
	ctx context.Context, abandon func(), s *session, query string, values []any, maxBytes int,
) (run.Result, error) {
	var rows *sql.Rows
	var columns []column
	var err error
	if t.db.Dialect == spec.SQLite && t.Query {
		rows, columns, err = t.gather(ctx, s, query, values, maxBytes)
	} else {
		rows, columns, err = t.stream(ctx, s, query, values)
	}
	if err != nil {
		return run.Result{}, err
	}
	defer rows.Close()
	result, err := t.db.collect(rows, columns, maxBytes)
	if err != nil {
		return run.Result{}, err
	}
	if result.Notice != "" && (t.Query || t.readOnly) {
		// Closing alone would read all the remaining rows.
		abandon()
		return result, nil
	}
	// A write or a procedure must run to its end, where it can still fail.
	for rows.Next() || rows.NextResultSet() {
	}
	return result, rows.Err()
}

func (t *tool) stream(ctx context.Context, s *session, query string, values []any) (*sql.Rows, []column, error) {
	isJSON, err := t.db.jsonColumns.test(ctx, s, t.Aliases)
	if err != nil {
		return nil, nil, err
	}
	rows, err := s.QueryContext(ctx, query, values...)
	if err != nil {
		return nil, nil, err
	}
	columns, err := t.db.describe(rows, isJSON)
	if err != nil {
		return nil, nil, errors.Join(err, rows.Close())
	}
	return rows, columns, nil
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
		out = appendRow(out, columns, cells)
		if len(out)+len("]") > maxBytes {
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
