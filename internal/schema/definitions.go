package schema

import (
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/model"
)

// maxInlined is how many schemas a root may contain with everything inlined.
// When types share subtypes, the count can double with each level, so above
// this limit the repeated types go in $defs.
const maxInlined = 2000

// definitions are the types of one root that are referred to and not inlined.
type definitions struct {
	planned map[*model.Type]bool
	names   map[*model.Type]string
	taken   map[string]bool
	pending []*model.Type
}

func planDefinitions(root *model.Type) *definitions {
	defs := &definitions{planned: map[*model.Type]bool{}, names: map[*model.Type]string{}, taken: map[string]bool{}}
	const visiting = -1
	sizes, repeated := map[*model.Type]int{}, []*model.Type{}
	var measure func(*model.Type) int
	measure = func(t *model.Type) int {
		t = t.Shared()
		if t.Is(model.Wrapper) {
			return measure(t.Elem)
		}
		switch size := sizes[t]; {
		case size == visiting && t.Go.Kind != model.GoNamed && t.Elem != nil && t.Elem.Held().Body != nil:
			// The struct in a list has a name, and is the better place to cut the cycle.
			return 1 + measure(t.Elem)
		case size == visiting:
			defs.planned[t] = true
			return 1
		case size > 1:
			repeated = append(repeated, t)
			return size
		}
		sizes[t] = visiting
		size := 1
		for _, child := range subschemas(t) {
			size = min(size+measure(child), maxInlined+1)
		}
		sizes[t] = size
		return size
	}
	if measure(root) > maxInlined {
		for _, t := range repeated {
			defs.planned[t] = defs.planned[t] || t.Body != nil
		}
	}
	return defs
}

// subschemas is like t.Children. For a union with a discriminator it returns the
// variants' fields, because those variants are always written inside the union.
func subschemas(t *model.Type) []*model.Type {
	if t.Kind != model.Union || t.Body.Discriminator == "" {
		return t.Children()
	}
	var fields []*model.Type
	for _, variant := range t.Body.Variants {
		fields = append(fields, variant.Type.Children()...)
	}
	return fields
}

// use returns the name by which t is referred to, or "" if it is inlined.
func (d *definitions) use(t *model.Type) string {
	if !d.planned[t] || d.names[t] != "" {
		return d.names[t]
	}
	base := definitionName(t)
	name := base
	for n := 2; d.taken[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	d.names[t], d.taken[name], d.pending = name, true, append(d.pending, t)
	return name
}

// next returns a type that has been referred to but not yet defined, or nil.
func (d *definitions) next() *model.Type {
	if len(d.pending) == 0 {
		return nil
	}
	t := d.pending[0]
	d.pending = d.pending[1:]
	return t
}

// definitionName uses only ASCII, which needs no escaping in a $ref.
func definitionName(t *model.Type) string {
	name := strings.Map(func(r rune) rune {
		if r > 'z' {
			return -1
		}
		return r
	}, t.Go.Label())
	if name == "" {
		return "Type"
	}
	return name
}
