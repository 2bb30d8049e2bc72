package sqltool

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/shared/sqlscan"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// maxValues is the number of values that SQLite can bind in one statement. The other dialects allow more.
const maxValues = 32766

// bind returns the statement in the driver's form, and its values. No text of
// an argument ever enters the statement.
func (t *tool) bind(args []run.Value) (query string, values []any, err error) {
	var b strings.Builder
	done := 0
	for n, p := range t.Placeholders {
		i, ok := t.params[p.Name]
		if !ok {
			return "", nil, fmt.Errorf("placeholder :%s has no parameter", p.Name)
		}
		arg, typ, span, text := args[i], t.declared[i].Type, p.Span, "?"
		expands := typ.Kind == spec.Array && p.List != sqlscan.Span{}
		switch {
		case t.db.Dialect == spec.Postgres:
			if expands {
				span = p.List
			}
			text, values = t.postgresPlaceholder(n+1, p, typ, arg), append(values, postgresValue(p, arg))
		case expands && arg.Kind != "":
			if len(values)+len(arg.Items) > maxValues {
				err := fmt.Errorf("$.%s: is too long; a statement takes at most %d values", p.Name, maxValues)
				return "", nil, runtime.InvalidArguments(err)
			}
			text = t.list(len(arg.Items))
			for _, item := range arg.Items {
				values = append(values, t.value(item))
			}
		case t.db.Dialect == spec.MySQL && arg.Kind == spec.Number:
			var value any
			text, value = t.mysqlNumber(arg)
			values = append(values, value)
		default:
			values = append(values, t.value(arg))
		}
		// The spaces keep a placeholder from running into its neighbours.
		b.WriteString(t.Text[done:span.Start] + " " + text + " ")
		done = span.End
	}
	return b.String() + t.Text[done:], values, nil
}

// list returns the inside of an IN list. An empty list must match no row with IN and
// every row with NOT IN. An empty subquery does that, and a NULL does not.
func (t *tool) list(n int) string {
	switch {
	case n > 0:
		return "?" + strings.Repeat(",?", n-1)
	case t.db.Dialect == spec.MySQL:
		return "SELECT NULL FROM DUAL WHERE 1 = 0"
	}
	return "SELECT NULL WHERE 1 = 0"
}

// value returns what database/sql takes for an argument.
func (t *tool) value(v run.Value) any {
	switch v.Kind {
	case "":
		return nil
	case spec.Boolean:
		return v.Text == "true"
	case spec.Integer, spec.Number:
		return t.number(v)
	case spec.Array:
		return string(v.AppendJSON(nil))
	default:
		return v.Text
	}
}

// mysqlNumber gives a number the type that MySQL would give it as a literal. Bound as a float or as
// text, it would turn a DECIMAL that it is added to into a DOUBLE.
func (t *tool) mysqlNumber(v run.Value) (placeholder string, value any) {
	const maxDigits, maxScale = 65, 30
	whole, fraction, _ := strings.Cut(v.Text, ".")
	digits := len(strings.TrimPrefix(whole, "-")) + len(fraction)
	if digits > maxDigits || len(fraction) > maxScale || strings.ContainsAny(v.Text, "eE") {
		return "?", t.number(v)
	}
	// LIMIT takes no CAST.
	if n, err := strconv.ParseInt(whole, 10, 64); err == nil && strings.Trim(fraction, "0") == "" {
		return "?", n
	}
	return "CAST(? AS DECIMAL(" + strconv.Itoa(digits) + "," + strconv.Itoa(len(fraction)) + "))", v.Text
}

func (t *tool) number(v run.Value) any {
	const exactDigits, exactWhole = 15, 1 << 53
	f, _ := strconv.ParseFloat(v.Text, 64) // infinite if out of range
	if n, err := strconv.ParseInt(v.Text, 10, 64); err == nil && (v.Kind == spec.Integer || math.Abs(f) >= exactWhole) {
		return n
	}
	// MySQL reads a DECIMAL from text exactly.
	if t.db.Dialect == spec.MySQL && (len(v.Text) > exactDigits || math.IsInf(f, 0)) {
		return v.Text
	}
	return f
}
