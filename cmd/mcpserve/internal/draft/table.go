package draft

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/text"
)

// Table is a TOML table whose keys keep their order. The zero value is an inline table.
//
// It is used in place of a TOML encoder because people edit the result: it has
// comments, and SQL and JSON appear as they are written, without escapes.
type Table struct {
	header string
	lines  []string
}

// NewTable returns a table with a header such as "[server]".
func NewTable(header string) *Table { return &Table{header: header} }

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func (t *Table) set(key, value string) *Table {
	if !bareKey.MatchString(key) {
		key = escaped(key)
	}
	t.lines = append(t.lines, key+" = "+value)
	return t
}

// Text adds a string, unless it is empty.
func (t *Table) Text(key, value string) *Table {
	if value == "" {
		return t
	}
	return t.set(key, quote(value))
}

// Flag adds a boolean if it is true.
func (t *Table) Flag(key string, value bool) *Table {
	if !value {
		return t
	}
	return t.set(key, "true")
}

// Value adds a string, a number, a boolean or an array of those, unless it is nil.
func (t *Table) Value(key string, value *jsontree.Value) *Table {
	if value == nil {
		return t
	}
	return t.set(key, literal(value))
}

// Inline adds an inline table, unless it is empty.
func (t *Table) Inline(key string, table *Table) *Table {
	if len(table.lines) == 0 {
		return t
	}
	return t.set(key, "{ "+strings.Join(table.lines, ", ")+" }")
}

// Comment adds a comment of one line. An inline table cannot have one.
func (t *Table) Comment(line string) *Table {
	t.lines = append(t.lines, comment(line))
	return t
}

func (t *Table) String() string { return t.header + "\n" + strings.Join(t.lines, "\n") + "\n" }

func comment(line string) string { return "# " + text.Printable(line) }

func literal(value *jsontree.Value) string {
	switch value.Kind() {
	case jsontree.String:
		return quote(value.Text())
	case jsontree.Array:
		var items []string
		for _, item := range value.Items() {
			items = append(items, literal(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	default:
		return value.String()
	}
}

// quote returns s as the most readable kind of TOML string that can hold it.
func quote(s string) string {
	s = strings.ToValidUTF8(s, "\uFFFD")
	hasInvisible := strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsGraphic(r) })
	switch {
	case hasInvisible || strings.Contains(s, "'''") || !strings.ContainsAny(s, "\"\\\n"):
		return escaped(s)
	case strings.ContainsAny(s, "'\n"):
		return "'''\n" + s + "'''"
	}
	return "'" + s + "'"
}

func escaped(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		case r <= 0xFFFF:
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			fmt.Fprintf(&b, `\U%08X`, r)
		}
	}
	return `"` + b.String() + `"`
}
