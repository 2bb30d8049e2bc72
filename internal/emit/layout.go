package emit

import (
	"cmp"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/sorted"
)

// A section is a part of the file whose declarations are sorted by name. It
// holds what several tools may share. If such a declaration followed its first
// user, adding a tool could move it.
type section uint8

// The sections, in the order in which they follow the routers and forms.
const (
	codecSection section = iota
	checkSection         // patterns and json= checks
	guardSection
)

// layout puts the declarations of a file in order.
type layout struct {
	lines  []jen.Code // of the part that is being written
	later  []func()
	shared []*sharedDeclaration
}

type sharedDeclaration struct {
	section section
	name    string
	write   func()
	lines   []jen.Code
}

// declare adds lines to the file, and a blank line after them.
func (l *layout) declare(lines ...jen.Code) {
	l.lines = append(append(l.lines, lines...), jen.Line())
}

// declareLater runs write once the current declaration is done, so that what
// belongs to a declaration, such as a tool's schemas, comes right after it.
func (l *layout) declareLater(write func()) { l.later = append(l.later, write) }

// declareIn is declareLater for a declaration that goes in a sorted section.
func (l *layout) declareIn(s section, name string, write func()) {
	l.shared = append(l.shared, &sharedDeclaration{section: s, name: name, write: write})
}

func (l *layout) flush() {
	pending := l.later
	l.later = nil
	for _, write := range pending {
		write()
		l.flush()
	}
}

// finish writes all pending declarations, and returns the lines of the file.
func (l *layout) finish() []jen.Code {
	l.flush()
	all := l.lines
	// Writing one shared declaration may add more, so this cannot be a range loop.
	for i := 0; i < len(l.shared); i++ {
		l.lines = nil
		l.shared[i].write()
		l.flush()
		l.shared[i].lines = l.lines
	}
	sorted.InPlace(l.shared, func(a, b *sharedDeclaration) int {
		return cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(a.name, b.name))
	})
	for _, declaration := range l.shared {
		all = append(all, declaration.lines...)
	}
	return all
}
