package sqltool

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// jsonColumns knows the names of MariaDB's JSON columns. To MariaDB, JSON is
// text with a json_valid check, and a result's description does not show it.
type jsonColumns struct{ known atomic.Pointer[catalog] }

type catalog struct {
	names map[string]bool
	read  time.Time
}

const (
	catalogLife  = time.Minute
	catalogQuery = "SELECT check_clause FROM information_schema.check_constraints" +
		" WHERE constraint_schema = DATABASE() AND check_clause LIKE 'json_valid(%'"
)

// test returns a function that reports whether a result's text column holds JSON, by its
// name or by the column or function that it is an alias of.
func (j *jsonColumns) test(ctx context.Context, s *session, aliases map[string]string) (func(name string) bool, error) {
	if !s.thread.isMariaDB() {
		return func(string) bool { return false }, nil
	}
	known := j.known.Load()
	if known == nil || time.Since(known.read) > catalogLife {
		var err error
		if known, err = readCatalog(ctx, s); err != nil {
			return nil, err
		}
		j.known.Store(known)
	}
	return func(name string) bool {
		name = strings.ToLower(name)
		function, _, _ := strings.Cut(name, "(")
		source := cmp.Or(aliases[name], function)
		return known.names[source] || givesJSON(source)
	}, nil
}

func givesJSON(function string) bool {
	name, ok := strings.CutPrefix(function, "json_")
	return ok && slices.Contains([]string{
		"array", "array_append", "array_insert", "arrayagg", "compact", "extract", "insert", "keys", "merge",
		"merge_patch", "merge_preserve", "object", "objectagg", "query", "remove", "replace", "set",
	}, name)
}

func readCatalog(ctx context.Context, s *session) (*catalog, error) {
	rows, err := s.QueryContext(ctx, catalogQuery)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	known := &catalog{names: map[string]bool{}, read: time.Now()}
	for rows.Next() {
		var clause string
		if err := rows.Scan(&clause); err != nil {
			return nil, err
		}
		known.names[strings.Trim(strings.TrimPrefix(strings.ToLower(clause), "json_valid"), "()`\"")] = true
	}
	return known, rows.Err()
}
