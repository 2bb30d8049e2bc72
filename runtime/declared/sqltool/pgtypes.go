package sqltool

import (
	"context"
	"database/sql"
	"strings"
	"sync/atomic"
	"time"
)

// arrayTypes knows the arrays of the types that a PostgreSQL database defines for
// itself, such as enums. The driver names such a type only by its OID.
type arrayTypes struct{ known atomic.Pointer[arrayCatalog] }

type arrayCatalog struct {
	// names maps an array's OID to the name of a built-in array whose elements are written in the same way.
	names map[string]string
	read  time.Time
}

// Types below OID 16384 are built in. A domain is written as its base type.
const arrayTypesQuery = `SELECT element.typarray::text, coalesce(base.typname::text, 'text')
FROM pg_catalog.pg_type element LEFT JOIN pg_catalog.pg_type base ON base.oid = element.typbasetype
WHERE element.oid >= 16384 AND element.typtype IN ('b', 'd', 'e', 'r') AND element.typdelim = ',' AND element.typarray <> 0`

// refresh reads the catalog if it is old. It runs outside the call's transaction, and
// ignores a failure, so a server that only imitates PostgreSQL returns these arrays as strings.
func (a *arrayTypes) refresh(ctx context.Context, conn *sql.Conn) {
	if known := a.known.Load(); known != nil && time.Since(known.read) < catalogLife {
		return
	}
	names, err := readArrayTypes(ctx, conn)
	// An error with no code is the connection's, so the next call tries again.
	if err == nil || sqlState(err) != "" && !strings.HasPrefix(sqlState(err), "57") {
		a.known.Store(&arrayCatalog{names, time.Now()})
	}
}

func readArrayTypes(ctx context.Context, conn *sql.Conn) (map[string]string, error) {
	rows, err := conn.QueryContext(ctx, arrayTypesQuery)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names := map[string]string{}
	for rows.Next() {
		var oid, element string
		if err := rows.Scan(&oid, &element); err != nil {
			return nil, err
		}
		names[oid] = "_" + element
	}
	return names, rows.Err()
}

// nameOf returns the name of a column's type, in upper case. An array's name starts with an underscore.
func (a *arrayTypes) nameOf(column *sql.ColumnType) string {
	name := column.DatabaseTypeName()
	if known := a.known.Load(); known != nil && known.names[name] != "" {
		name = known.names[name]
	}
	return strings.ToUpper(name)
}
