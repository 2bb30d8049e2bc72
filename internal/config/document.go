package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mcpgen/mcpgen/internal/diag"
)

// node is a TOML value and its position. The library's decoder keeps no positions
// and stops at the first error, so the tree is built from its parser.
type node struct {
	kind    unstable.Kind // Table, Array, or that of a scalar
	key     string
	keyAt   int // byte offsets
	valueAt int
	text    string
	items   []*node // an array's elements, or a table's values in order
	byKey   map[string]*node
}

func (n *node) add(key *unstable.Node, value *node) *node {
	value.key, value.keyAt = string(key.Data), int(key.Raw.Offset)
	if value.valueAt == 0 {
		value.valueAt = value.keyAt
	}
	if n.byKey == nil {
		n.byKey = map[string]*node{}
	}
	n.byKey[value.key], n.items = value, append(n.items, value)
	return value
}

// child returns the value of key, which is added if it is new.
func (n *node) child(key *unstable.Node, kind unstable.Kind) *node {
	if found := n.byKey[string(key.Data)]; found != nil {
		return found
	}
	return n.add(key, &node{kind: kind})
}

// descend follows all but the last part of a dotted key.
func (n *node) descend(parts unstable.Iterator) (parent *node, last *unstable.Node) {
	for parts.Next() && !parts.IsLast() {
		n = n.child(parts.Node(), unstable.Table)
		if n.kind == unstable.Array {
			n = n.items[len(n.items)-1]
		}
	}
	return n, parts.Node()
}

func (n *node) assign(pair *unstable.Node) {
	parent, key := n.descend(pair.Key())
	parent.add(key, newValue(pair.Value(), int(key.Raw.Offset)))
}

// newValue copies a value. The parser gives some values no position; those get the offset near.
func newValue(value *unstable.Node, near int) *node {
	n := &node{kind: value.Kind, text: string(value.Data), keyAt: near, valueAt: near}
	if value.Raw.Length > 0 {
		n.keyAt, n.valueAt = int(value.Raw.Offset), int(value.Raw.Offset)
	}
	if value.Kind == unstable.InlineTable {
		n.kind = unstable.Table
	}
	for children := value.Children(); children.Next(); {
		if n.kind == unstable.Table {
			n.assign(children.Node())
		} else {
			n.items = append(n.items, newValue(children.Node(), n.valueAt))
		}
	}
	return n
}

// document is a config's text, and what is wrong with it.
type document struct {
	diag.List
	path  string
	data  []byte
	lines []int // the offset at which each line starts
}

func newDocument(path string, data []byte) *document {
	d := &document{path: path, data: data, lines: []int{0}}
	for i, c := range data {
		if c == '\n' {
			d.lines = append(d.lines, i+1)
		}
	}
	return d
}

// parse returns the root table, or nil after a syntax error.
func (d *document) parse() *node {
	// The decoder finds errors that the parser does not, such as a repeated key.
	if err := toml.Unmarshal(d.data, new(map[string]any)); err != nil {
		pos := diag.Position{File: d.path}
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			pos.Line, pos.Column = fault.Position()
		}
		d.Errorf(pos, "not valid TOML: %s", d.syntaxCause(pos, strings.TrimPrefix(err.Error(), "toml: ")))
		return nil
	}
	root := &node{kind: unstable.Table}
	current := root
	var parser unstable.Parser
	for parser.Reset(d.data); parser.NextExpression(); {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.Table:
			parent, key := root.descend(expression.Key())
			current = parent.child(key, unstable.Table)
		case unstable.ArrayTable:
			parent, key := root.descend(expression.Key())
			array := parent.child(key, unstable.Array)
			current = &node{kind: unstable.Table, keyAt: int(key.Raw.Offset), valueAt: int(key.Raw.Offset)}
			array.items = append(array.items, current)
		default:
			current.assign(expression)
		}
	}
	return root
}

// syntaxCause improves on the library's message where the cause cannot be seen
// in an editor, or is easily missed.
func (d *document) syntaxCause(pos diag.Position, message string) string {
	if pos.Line < 1 || pos.Line > len(d.lines) {
		return message
	}
	line, _, _ := bytes.Cut(d.data[d.lines[pos.Line-1]:], []byte("\n"))
	at := min(max(pos.Column-1, 0), len(line))
	switch r, _ := utf8.DecodeRune(line[at:]); {
	case bytes.HasPrefix(line, []byte("```")):
		return "this line is a Markdown fence; remove it"
	case strings.ContainsRune("“”‘’", r):
		return "replace the curly quotes with straight ones"
	case strings.ContainsRune("\u00a0\u200b\u202f\ufeff", r):
		return fmt.Sprintf("replace the invisible character %U with a plain space", r)
	case r == '\\' || at > 0 && line[at-1] == '\\':
		return message + "; put a text with backslashes in single quotes"
	}
	return message
}

func (d *document) position(offset int) diag.Position {
	line, exact := slices.BinarySearch(d.lines, offset)
	if !exact {
		line--
	}
	return diag.Position{File: d.path, Line: line + 1, Column: offset - d.lines[line] + 1}
}

// within returns the position of a byte of a string's content, allowing for its
// quotes and escapes.
func (d *document) within(s *node, offset int) diag.Position {
	at, quote := s.valueAt+1, d.data[s.valueAt]
	if bytes.HasPrefix(d.data[at:], []byte{quote, quote}) {
		at += 2
		if d.data[at] == '\n' {
			at++
		}
	}
	for at < len(d.data) {
		written, meant := 1, 1
		if quote == '"' && d.data[at] == '\\' {
			written, meant = escapeSizes(d.data[at:])
		}
		if offset -= meant; offset < 0 {
			break
		}
		at += written
	}
	return d.position(at)
}

// escapeSizes gives the size of the escape that text starts with, and of what it stands for.
func escapeSizes(text []byte) (written, meant int) {
	if len(text) < 2 {
		return 1, 1
	}
	if text[1] <= ' ' {
		return len(text) - len(bytes.TrimLeft(text[1:], " \t\n")), 0
	}
	if i := strings.IndexByte("xuU", text[1]); i >= 0 {
		written = min(2+2<<i, len(text))
		code, _ := strconv.ParseInt(string(text[2:written]), 16, 32)
		return written, utf8.RuneLen(rune(code))
	}
	return 2, 1
}
