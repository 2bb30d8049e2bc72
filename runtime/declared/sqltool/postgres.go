package sqltool

import (
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/shared/sqlscan"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// postgresPlaceholder gives a placeholder the type that PostgreSQL would give a
// literal. A number or a boolean is cast. A string is left for the server to infer
// from its context, so that it can be a date or a UUID.
func (t *tool) postgresPlaceholder(number int, p sqlscan.Placeholder, typ spec.Type, arg run.Value) string {
	cast := ""
	if _, untyped := t.untyped.Load(number); untyped {
		cast = "text"
	}
	_, tooWide := strconv.ParseInt(arg.Text, 10, 32)
	switch {
	case p.Cast != "":
	case typ.Kind == spec.Integer && tooWide != nil && arg.Kind != "":
		cast = "int8"
	case typ.Kind == spec.Integer:
		cast = "int4"
	case typ.Kind == spec.Number:
		cast = "numeric"
	case typ.Kind == spec.Boolean:
		cast = "boolean"
	case p.List != sqlscan.Span{} && typ.Kind == spec.Array && typ.Items.Kind == spec.Integer:
		cast = "int8[]"
	case p.List != sqlscan.Span{} && typ.Kind == spec.Array && typ.Items.Kind == spec.Number:
		cast = "numeric[]"
	}
	text := "$" + strconv.Itoa(number)
	if cast != "" {
		text = "CAST(" + text + " AS " + cast + ")"
	}
	switch {
	case typ.Kind != spec.Array || p.List == sqlscan.Span{}:
		return text
	case p.Negated:
		return "<> ALL(" + text + ")"
	}
	return "= ANY(" + text + ")"
}

// learnType reports whether err says that PostgreSQL cannot infer a placeholder's
// type, as in ":x IS NULL". If so, later attempts cast that placeholder to text.
// The statement has not run, so the call can be tried again.
func (t *tool) learnType(err error) bool {
	const indeterminateDatatype = "42P18"
	if sqlState(err) != indeterminateDatatype {
		return false
	}
	_, after, _ := strings.Cut(err.Error(), "$")
	digits := after[:len(after)-len(strings.TrimLeft(after, "0123456789"))]
	number, err := strconv.Atoi(digits)
	if err != nil {
		return false
	}
	t.untyped.Store(number, true)
	return true
}

// isOldPlan reports whether PostgreSQL refused a statement because its columns have changed
// since the driver cached them. The statement has not run, and the driver drops what it cached.
func isOldPlan(err error) bool {
	const featureNotSupported, protocolViolation = "0A000", "08P01"
	state := sqlState(err)
	return state == featureNotSupported && strings.Contains(err.Error(), "cached plan") ||
		state == protocolViolation && strings.Contains(err.Error(), "result formats")
}

// withUnnamedStatements stops pgx from preparing named statements, unless the DSN chooses
// a mode itself. Behind PgBouncer in transaction mode, the next call may reach a server
// connection that does not have the statement.
func withUnnamedStatements(dsn string) string {
	const key = "default_query_exec_mode"
	const option = key + "=cache_describe"
	switch {
	case strings.Contains(dsn, key):
		return dsn
	case !strings.HasPrefix(dsn, "postgres://") && !strings.HasPrefix(dsn, "postgresql://"):
		return option + " " + dsn
	}
	address, query, _ := strings.Cut(dsn, "?")
	return address + "?" + strings.TrimSuffix(option+"&"+query, "&")
}

// postgresValue sends every argument as text, which the server converts to the placeholder's type.
func postgresValue(p sqlscan.Placeholder, v run.Value) any {
	switch {
	case v.Kind == "":
		return nil
	case v.Kind != spec.Array:
		return v.Text
	case p.Cast == "json" || p.Cast == "jsonb":
		return string(v.AppendJSON(nil))
	}
	return arrayLiteral(v)
}

func arrayLiteral(v run.Value) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		switch item.Kind {
		case "":
			items[i] = "NULL"
		case spec.Array:
			items[i] = arrayLiteral(item)
		default:
			items[i] = `"` + escape.Replace(item.Text) + `"`
		}
	}
	return "{" + strings.Join(items, ",") + "}"
}

// appendArray turns the text of a PostgreSQL array into JSON.
func appendArray(out []byte, text string, element column) []byte {
	if _, elements, bounded := strings.Cut(text, "]={"); bounded && text[0] == '[' {
		text = "{" + elements
	}
	if !strings.HasPrefix(text, "{") {
		return jsonscan.AppendString(out, text)
	}
	for text != "" {
		if i := strings.IndexByte("{},", text[0]); i >= 0 {
			out, text = append(out, "[],"[i]), text[1:]
			continue
		}
		var item string
		quoted := text[0] == '"'
		item, text = cutElement(text)
		if item == "NULL" && !quoted {
			out = append(out, "null"...)
		} else {
			out = element.appendText(out, item)
		}
	}
	return out
}

func cutElement(text string) (item, rest string) {
	if text[0] != '"' {
		if end := strings.IndexAny(text, ",}"); end >= 0 {
			return text[:end], text[end:]
		}
		return text, ""
	}
	var b strings.Builder
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return b.String(), text[i+1:]
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		b.WriteByte(text[i])
	}
	return b.String(), ""
}
