// Package sqlscan finds the :name placeholders of a SQL statement, and tells
// whether it reads or writes. It knows each dialect's quotes, comments and
// casts, and no more of its grammar.
package sqlscan

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Statement is one scanned statement.
type Statement struct {
	// Text is the statement, without a final semicolon or comment.
	Text         string
	Placeholders []Placeholder
	// Verb is the main keyword, in upper case. After WITH, it is the one that follows the named queries.
	Verb string
	// Query is true for a SELECT, VALUES or TABLE statement with no write inside it.
	Query bool
	// Writes is true for a statement that is known to change data or the schema.
	Writes bool
	// ChangesRows is true for INSERT, UPDATE, DELETE, MERGE and REPLACE.
	ChangesRows bool
	// Rows is false for a write that returns no rows.
	Rows bool
	// Aliases maps the name after each AS to the column or function before it,
	// both in lower case.
	Aliases map[string]string
}

// Placeholder is one :name.
type Placeholder struct {
	Name string
	Span
	// List is set if the placeholder is alone in an IN list. It covers
	// "IN (:name)", or "NOT IN (:name)" if Negated is true.
	List    Span
	Negated bool
	// Listed is true if the placeholder is one of several elements of an IN list.
	Listed bool
	// Cast is the type after "::", or the JSON type in a CAST, in lower case.
	Cast string
}

// Span is a range of bytes in a statement.
type Span struct{ Start, End int }

// Error is a mistake at a byte offset in the statement.
type Error struct {
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Scan reads one statement.
func Scan(dialect spec.Dialect, sql string) (*Statement, *Error) {
	tokens, err := lex(dialect, sql)
	if err != nil {
		return nil, err
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return nil, &Error{0, "there is no statement"}
	}
	s := scanner{dialect: dialect, tokens: tokens}
	s.Text, s.Aliases = sql[:tokens[len(tokens)-1].end], map[string]string{}
	for i := range tokens {
		if err := s.visit(i); err != nil {
			return nil, err
		}
	}
	if slices.Contains(transactionVerbs(), s.Verb) {
		return nil, &Error{tokens[0].start, "calls share connections, so a tool cannot begin or end a transaction; " +
			"each statement is one by itself"}
	}
	s.ChangesRows = slices.Contains(dataVerbs(), s.Verb)
	write := slices.Contains(writeVerbs(), s.Verb) || dialect == spec.Athena && !slices.Contains(athenaReadVerbs(), s.Verb)
	s.Writes = s.Writes || write
	s.Query = !s.Writes && slices.Contains(queryVerbs(), s.Verb)
	s.Rows = !write || s.returning
	return &s.Statement, nil
}

func queryVerbs() []string { return []string{"SELECT", "VALUES", "TABLE"} }
func dataVerbs() []string  { return []string{"INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE"} }
func writeVerbs() []string {
	return append(dataVerbs(), "CREATE", "ALTER", "DROP", "TRUNCATE", "RENAME", "GRANT", "REVOKE",
		"VACUUM", "REINDEX", "REFRESH", "ATTACH", "LOAD", "UNLOAD", "COPY")
}

func transactionVerbs() []string {
	return []string{"BEGIN", "START", "COMMIT", "END", "ROLLBACK", "SAVEPOINT", "RELEASE"}
}

// athenaReadVerbs are the only verbs that a read-only tool may use on Athena, which has no read-only transactions.
func athenaReadVerbs() []string { return append(queryVerbs(), "SHOW", "DESCRIBE", "DESC", "EXPLAIN") }

type scanner struct {
	Statement
	dialect   spec.Dialect
	tokens    []token
	open      []int // the parentheses not yet closed
	closed    int   // the parenthesis closed last
	returning bool
}

func (s *scanner) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{}
	}
	return s.tokens[i]
}

func (s *scanner) visit(i int) *Error {
	switch t := s.tokens[i]; {
	case t.is(";"):
		return &Error{t.start, "a tool runs one statement; give the rest a tool of its own"}
	case s.isNative(t):
		return &Error{t.start, t.text + " is bound to nothing; write a placeholder as :name"}
	case t.is("("):
		s.open = append(s.open, i)
	case t.is(")") && len(s.open) > 0:
		s.closed, s.open = s.open[len(s.open)-1], s.open[:len(s.open)-1]
	case t.kind == tokenPlaceholder:
		s.placeholder(i)
	case t.kind == tokenWord:
		s.word(i)
	}
	return nil
}

// isNative reports whether t is a placeholder in the database's own style.
func (s *scanner) isNative(t token) bool {
	if s.dialect == spec.Postgres {
		return t.kind == tokenWord && t.text[0] == '$'
	}
	return t.is("?") || s.dialect == spec.SQLite && (t.text[0] == '$' || t.is("@"))
}

func (s *scanner) word(i int) {
	word, top := strings.ToUpper(s.tokens[i].text), len(s.open) == 0
	// INSERT and REPLACE are also functions.
	changes := slices.Contains(dataVerbs(), word) && !s.at(i+1).is("(")
	switch {
	case s.Verb == "", s.Verb == "WITH" && top && (changes || slices.Contains(queryVerbs(), word)):
		s.Verb = word
	case changes && s.Verb == "WITH" && s.at(i-1).is("("):
		s.Writes = true
	case word == "ANALYZE" && s.Verb == "EXPLAIN" && s.dialect == spec.Athena:
		s.Writes = true // it runs the statement, whatever that is
	case word == "INTO" && s.dialect == spec.MySQL && (s.at(i+1).is("OUTFILE") || s.at(i+1).is("DUMPFILE")):
		s.Writes = true // which a read-only transaction would allow
	case word == "RETURNING" && top:
		s.returning = true
	case word == "AS":
		source := s.at(i - 1)
		if source.is(")") {
			source = s.at(s.closed - 1)
		}
		s.Aliases[identifier(s.at(i+1))] = identifier(source)
	}
}

func identifier(t token) string { return strings.ToLower(strings.Trim(t.text, "`\"'")) }

func (s *scanner) placeholder(i int) {
	t, before, after := s.tokens[i], s.at(i-1), s.at(i+1)
	p := Placeholder{Name: t.text[1:], Span: Span{t.start, t.end}}
	inList := len(s.open) > 0 && s.at(s.open[len(s.open)-1]-1).is("IN")
	switch {
	case after.is("::"):
		p.Cast = s.typeAt(i + 2)
	case before.is("(") && s.at(i-2).is("CAST") && after.is("AS") && strings.HasPrefix(s.typeAt(i+2), "json"):
		p.Cast = s.typeAt(i + 2)
	case inList && before.is("(") && after.is(")"):
		p.List = Span{s.at(i - 2).start, after.end}
		if not := s.at(i - 3); not.is("NOT") {
			p.List.Start, p.Negated = not.start, true
		}
	case inList:
		p.Listed = (before.is("(") || before.is(",")) && (after.is(")") || after.is(","))
	}
	s.Placeholders = append(s.Placeholders, p)
}

func (s *scanner) typeAt(i int) string {
	if s.at(i + 1).is("[") {
		return identifier(s.at(i)) + "[]"
	}
	return identifier(s.at(i))
}
