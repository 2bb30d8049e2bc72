// Package diag collects positioned errors and warnings, so that one run
// reports every mistake in a user's files.
package diag

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Position is a place in a file. Line and Column count from 1, and are 0 when unknown.
type Position struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// String gives file:line:col, without the parts that are unknown.
func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// RelativeTo shortens the name of a file that lies under dir.
func (p Position) RelativeTo(dir string) Position {
	if rel, err := filepath.Rel(dir, p.File); err == nil && filepath.IsLocal(rel) {
		p.File = rel
	}
	return p
}

// Brief is String without the folder. It is for a message that mentions a second place.
func (p Position) Brief() string {
	p.File = filepath.Base(p.File)
	return p.String()
}

// Diagnostic is one finding. Its message is "cause; fix".
type Diagnostic struct {
	Position
	Warning bool   `json:"warning,omitempty"`
	Message string `json:"message"`
}

// Error gives the diagnostic as a compiler would print it.
func (d Diagnostic) Error() string {
	text := d.Message
	if d.Warning {
		text = "warning: " + text
	}
	if place := d.String(); place != "" {
		return place + ": " + text
	}
	return text
}

// List accumulates diagnostics.
type List []Diagnostic

// Errorf adds an error. Like Warnf, it has hundreds of callers, which compile faster if it is not inlined.
//
//go:noinline
func (l *List) Errorf(pos Position, format string, args ...any) {
	*l = append(*l, Diagnostic{Position: pos, Message: fmt.Sprintf(format, args...)})
}

// Warnf adds a warning.
//
//go:noinline
func (l *List) Warnf(pos Position, format string, args ...any) {
	*l = append(*l, Diagnostic{Position: pos, Warning: true, Message: fmt.Sprintf(format, args...)})
}

// HasErrors reports whether the list holds more than warnings.
func (l List) HasErrors() bool {
	return slices.ContainsFunc(l, func(d Diagnostic) bool { return !d.Warning })
}

// Sorted returns the diagnostics in source order and without repeats, their
// file names relative to dir.
func (l List) Sorted(dir string) List {
	sorted := slices.Clone(l)
	for i := range sorted {
		sorted[i].Position = sorted[i].RelativeTo(dir)
	}
	slices.SortFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Message, b.Message),
		)
	})
	return slices.Compact(sorted)
}

// String gives each diagnostic on a line of its own.
func (l List) String() string {
	var b strings.Builder
	for _, d := range l {
		b.WriteString(d.Error())
		b.WriteByte('\n')
	}
	return b.String()
}
