package types

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

func (b *builder) pointer(depth int) *shape {
	if s := b.shape(depth); !s.nilable {
		return pointerTo(s)
	}
	return pointerTo(b.text())
}

func pointerTo(elem *shape) *shape {
	s := *elem
	s.expr, s.nameable, s.nilable, s.isPointer = "*"+elem.expr, false, true, true
	s.adapt = func(standard value) value {
		if isNull(standard) {
			return standard
		}
		return elem.adapted(standard)
	}
	return &s
}

// element draws what a slice holds. A slice of bytes would be base64.
func (b *builder) element(depth int, draw func(int) *shape) *shape {
	for {
		if s := draw(depth); !s.isByte {
			return s
		}
	}
}

// list is a slice or an array of least to most items.
func list(expr string, elem *shape, least, most int) *shape {
	s := &shape{expr: expr, kind: jsontree.Array, elem: elem, nameable: true}
	for _, keyword := range elem.keywords {
		s.keywords = append(s.keywords, "items."+keyword)
	}
	s.draw = func(t *rapid.T, depth int) sample {
		count := least
		if depth > 0 {
			count += below(t, most-least+1)
		}
		clean, sloppy := jsontree.NewArray(), jsontree.NewArray()
		for range count {
			item := elem.draw(t, depth-1)
			clean.Append(item.clean)
			sloppy.Append(item.sloppy)
		}
		return asText(t, sample{clean, sloppy})
	}
	s.adapt = func(standard value) value { return mapItems(standard.Items(), elem.adapted) }
	s.excuse = func(v value) (e exception) {
		for _, item := range v.Items() {
			e = cmp.Or(e, elem.excused(item))
		}
		return e
	}
	return s
}

func (b *builder) array(depth int) *shape {
	elem, n := b.shape(depth), 1+below(b.t, 2)
	b.hasOddArray = b.hasOddArray || !elem.defaulted && !elem.isPointer
	return list(fmt.Sprintf("[%d]%s", n, elem.expr), elem, n, n)
}

func (b *builder) slice(depth int) *shape {
	elem := b.element(depth, b.shape)
	switch below(b.t, 4) {
	case 0:
		s := list("[]"+elem.expr, elem, 1, 2)
		s.keywords = append(s.keywords, "minItems=1", "maxItems=2")
		return s
	case 1:
		return unique(list("[]"+elem.expr, elem, 0, 3))
	}
	s := list("[]"+elem.expr, elem, 0, 3)
	s.takesLone = true
	return s
}

func unique(s *shape) *shape {
	s.keywords = append(s.keywords, "uniqueItems")
	draw := s.draw
	s.draw = func(t *rapid.T, depth int) sample {
		var items []value
		for _, item := range draw(t, depth).clean.Items() {
			// Two objects may differ only in what a default fills in.
			if len(items) == 0 || !slices.ContainsFunc(items, item.Equal) &&
				item.Kind() != jsontree.Object && item.Kind() != jsontree.Array {
				items = append(items, item)
			}
		}
		return asText(t, sample{jsontree.NewArray(items...), jsontree.NewArray(items...)})
	}
	return s
}

// orLone sometimes sends a field's list of one as its item. Inside another list, that would be ambiguous.
func orLone(t *rapid.T, s *shape, drawn sample) sample {
	if items := drawn.clean.Items(); s.takesLone && len(items) == 1 && items[0].Kind() != jsontree.Array && oneIn(t, 2) {
		drawn.sloppy = items[0]
	}
	return drawn
}

func (b *builder) key() *shape {
	switch below(b.t, 6) {
	case 0:
		return b.enum()
	case 1:
		return b.named(literals("string", "pattern=^[a-c]+$", `"a"`, `"cb"`))
	case 2:
		return address()
	case 3:
		return integerText(pick(b.t, "int8", "uint16", "int64"), "0", "9", "10")
	}
	return literals("string", "", `""`, `"a"`, `"B"`, `"_c"`, `"é"`)
}

// integerText is an integer that travels as a string: a key, or a field with the ",string" option.
func integerText(expr string, texts ...string) *shape {
	for i, text := range texts {
		texts[i] = strconv.Quote(text)
	}
	s := literals(expr, "", texts...)
	s.excuse = func(v value) exception {
		var err error
		if expr == "uint16" {
			_, err = strconv.ParseUint(v.Text(), 10, 16)
		} else {
			_, err = strconv.ParseInt(v.Text(), 10, map[string]int{"int8": 8, "int64": 64}[expr])
		}
		if errors.Is(err, strconv.ErrRange) {
			return overflow
		}
		return ""
	}
	return s
}

func (b *builder) dictionary(depth int) *shape {
	key, elem := b.key(), b.bare(depth)
	s := &shape{expr: "map[" + key.expr + "]" + elem.expr, kind: jsontree.Object, elem: elem, nameable: true}
	s.draw = func(t *rapid.T, depth int) sample {
		clean, sloppy := jsontree.NewObject(), jsontree.NewObject()
		for range min(max(depth, 0), below(t, 4)) {
			name, item := key.draw(t, 0).clean.Text(), elem.draw(t, depth-1)
			clean.Set(name, item.clean)
			sloppy.Set(name, item.sloppy)
		}
		return asText(t, sample{clean, sloppy})
	}
	s.adapt = func(standard value) value {
		adapted := jsontree.NewObject()
		for _, member := range standard.Members() {
			adapted.Set(member.Key, elem.adapted(member.Value))
		}
		return adapted
	}
	s.excuse = func(v value) (e exception) {
		for _, member := range v.Members() {
			e = cmp.Or(e, key.excused(jsontree.NewString(member.Key)), elem.excused(member.Value))
		}
		return e
	}
	return s
}

func (b *builder) tuple(depth int) *shape {
	name, positions := b.name("Tuple"), []*shape{b.shape(depth), b.scalar()}
	body := ""
	for i, position := range positions {
		body += fmt.Sprintf("%sP%d %s\n", directive(position.keywords), i, position.expr)
	}
	tail, words := list("", b.boolean(), 0, 0), ""
	switch below(b.t, 3) {
	case 0:
		elem := b.element(0, b.bare)
		tail, words = list("", elem, 0, 2), " rest"
		body += "Rest []" + elem.expr + "\n"
	case 1:
		tail = list("", literals("string", "", `"last"`), 0, 1)
		body += "Last string `json:\",omitempty\"`\n"
	}
	b.declare("//mcp:tuple%s\ntype %s struct {\n%s}", words, name, body)
	return &shape{
		expr: name, kind: jsontree.Array,
		draw: func(t *rapid.T, depth int) sample {
			first, second, rest := positions[0].draw(t, depth-1), positions[1].draw(t, 0), tail.draw(t, 1).clean.Items()
			clean, sloppy := jsontree.NewArray(first.clean, second.clean), jsontree.NewArray(first.sloppy, second.sloppy)
			clean.Append(rest...)
			sloppy.Append(rest...)
			return asText(t, sample{clean, sloppy})
		},
		adapt: func(standard value) value {
			adapted := jsontree.NewArray(positions[0].adapted(standard.Get("P0")), positions[1].adapted(standard.Get("P1")))
			adapted.Append(tail.adapted(standard.Get("Rest")).Items()...)
			if standard.Has("Last") {
				adapted.Append(standard.Get("Last"))
			}
			return adapted
		},
		excuse: func(v value) exception {
			items := v.Items()
			if len(items) < len(positions) {
				return ""
			}
			return cmp.Or(positions[0].excused(items[0]), positions[1].excused(items[1]),
				tail.excused(jsontree.NewArray(items[2:]...)))
		},
	}
}
