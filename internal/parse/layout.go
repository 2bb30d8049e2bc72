package parse

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// slot is a field as encoding/json finds it, perhaps inside embedded structs.
type slot struct {
	path    []*types.Var // the embedded fields, then the field itself
	index   []int
	name    string
	tagged  bool
	tag     reflect.StructTag
	options []string
}

func (s *slot) field() *types.Var { return s.path[len(s.path)-1] }

func (s *slot) has(option string) bool { return slices.Contains(s.options, option) }

func (s *slot) goName() string {
	names := make([]string, len(s.path))
	for i, v := range s.path {
		names[i] = v.Name()
	}
	return strings.Join(names, ".")
}

// layout is the fields of a struct by encoding/json's rules.
type layout struct {
	slots    []*slot // in the order that they are written
	embedded []*slot // the structs whose fields were promoted, outermost first
	extra    []*slot // the maps with the embed option, outermost first
}

// level is a struct whose fields are at one depth of embedding.
type level struct {
	via    *slot
	body   *types.Struct
	naming string // the names= of the nearest struct that has one
	twice  bool   // embedded at this depth by two paths, so that all its fields conflict
}

// layoutOf finds the fields of t. Of those with one name, the shallowest wins,
// then the only tagged one; if there is no winner, all are dropped.
func (p *parser) layoutOf(t types.Type, body *types.Struct, naming string) layout {
	var l layout
	var visited typeutil.Map
	if _, named := t.(*types.Named); named { // nothing else can embed itself
		visited.Set(t, &level{})
	}
	taken := map[string]bool{}
	for levels := []*level{{via: &slot{}, body: body, naming: naming}}; len(levels) > 0; {
		var next []*level
		var found []*slot
		for _, current := range levels {
			for _, s := range p.slotsOf(current) {
				inner := indirect(s.field().Type())
				innerBody, isStruct := inner.Underlying().(*types.Struct)
				embed := !s.tagged && s.has("embed") && p.program.HasJSONv2()
				if embed && takesExtraKeys(inner) {
					l.extra = append(l.extra, s)
				} else if s.tagged || !s.field().Embedded() && !embed || !isStruct {
					found = append(found, s)
					if current.twice {
						found = append(found, s)
					}
				} else if seen, ok := visited.At(inner).(*level); ok {
					seen.twice = seen.twice || slices.Contains(next, seen)
				} else {
					deeper := &level{via: s, body: innerBody, naming: cmp.Or(p.namingOf(inner), current.naming)}
					visited.Set(inner, deeper)
					next, l.embedded = append(next, deeper), append(l.embedded, s)
				}
			}
		}
		l.slots = append(l.slots, p.winners(found, taken)...)
		levels = next
	}
	sorted.InPlace(l.slots, func(a, b *slot) int { return slices.Compare(a.index, b.index) })
	return l
}

// namingOf returns the names= of a struct, from its mapping or its declaration.
func (p *parser) namingOf(t types.Type) string {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return ""
	}
	if m := p.userMapping(named.Obj()); m != nil && m.Get("names") != nil {
		return m.Get("names").Text()
	}
	return p.noteOf(named.Obj()).directives.Get(directive.Schema).Get("names").Text()
}

// slotsOf returns the fields of one struct that encoding/json does not ignore.
func (p *parser) slotsOf(l *level) []*slot {
	var slots []*slot
	for i := range l.body.NumFields() {
		v, tag := l.body.Field(i), reflect.StructTag(l.body.Tag(i))
		inner := indirect(v.Type())
		_, isStruct := inner.Underlying().(*types.Struct)
		// A variable that is not a field is a handler's parameter or result. See structOf.
		visible := v.Exported() || !v.IsField() || v.Embedded() && (isStruct || isBroken(inner))
		if json := tag.Get("json"); !visible && json != "" && json != "-" && v.Name() != "_" && p.owns(v.Pkg()) {
			p.diags.Warnf(p.position(v), "%s has a json tag but is unexported, so it is left out, "+
				"as encoding/json does; export it, or remove the tag", v.Name())
		}
		if !visible || tag.Get("json") == "-" || p.hiddenByTag(v, tag) {
			continue
		}
		name, options, _ := strings.Cut(tag.Get("json"), ",")
		s := &slot{
			path:    append(slices.Clip(l.via.path), v),
			index:   append(slices.Clip(l.via.index), i),
			name:    name,
			tagged:  isValidName(name),
			tag:     tag,
			options: strings.Split(options, ","),
		}
		if !s.tagged {
			s.name = applyNaming(v.Name(), cmp.Or(l.naming, p.defaultsOf(v).Get("names").Text()))
		}
		if p.owns(v.Pkg()) {
			p.warnOfIgnoredTag(s, name)
		}
		slots = append(slots, s)
	}
	return slots
}

// warnOfIgnoredTag warns of what encoding/json would silently ignore.
func (p *parser) warnOfIgnoredTag(s *slot, name string) {
	v := s.field()
	_, found := s.tag.Lookup("json")
	malformed := !found && strings.Contains(" "+string(s.tag), " json:")
	if malformed || !s.tagged && name != "" {
		p.diags.Warnf(p.position(v), "encoding/json cannot read the name in the tag of %s, so the property is %q; "+
			"write `json:\"name\"`, with no quotes or backslashes in the name", v.Name(), s.name)
	}
	for _, option := range s.options {
		meant := diag.Closest(strings.TrimSpace(option), []string{"omitempty", "omitzero", "string"})
		if meant != "" && meant != option {
			p.diags.Warnf(p.position(v), "encoding/json ignores the option %q in the tag of %s, and so does mcpgen; %s",
				option, v.Name(), diag.DidYouMean(strconv.Quote(meant)))
		}
	}
}

func applyNaming(goName, naming string) string {
	switch naming {
	case "camel":
		return directive.CamelCase(goName)
	case "snake":
		return directive.SnakeCase(goName)
	}
	return goName
}

// isValidName reports whether encoding/json takes name from a tag.
func isValidName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// winners returns the fields of one depth that are kept after name conflicts are resolved.
func (p *parser) winners(found []*slot, taken map[string]bool) []*slot {
	sameName := map[string][]*slot{}
	for _, s := range found {
		sameName[s.name] = append(sameName[s.name], s)
	}
	var winners []*slot
	for _, s := range found {
		if taken[s.name] {
			continue
		}
		taken[s.name] = true
		all := sameName[s.name]
		best := slices.DeleteFunc(slices.Clone(all), func(other *slot) bool { return !other.tagged })
		if len(best) == 0 {
			best = all
		}
		if len(best) == 1 {
			winners = append(winners, best[0])
		}
		if len(all) > 1 {
			p.reportConflict(all, len(best) > 1)
		}
	}
	return winners
}

// reportConflict reports fields of one struct that share a name, and warns of
// promoted fields that cancel each other.
func (p *parser) reportConflict(sameName []*slot, dropped bool) {
	first, second := sameName[0], sameName[1]
	editable := func(v *types.Var) bool { return p.inModule(p.program.Package(v)) }
	siblings := first != second && slices.Equal(first.index[:len(first.index)-1], second.index[:len(second.index)-1])
	switch {
	case siblings && editable(second.field()):
		p.diags.Errorf(p.position(second.field()), "%s and %s are both named %q in JSON; "+
			"give one another name in its json tag", first.field().Name(), second.field().Name(), second.name)
		p.noteOf(first.field()).read, p.noteOf(second.field()).read = true, true
	case dropped && editable(second.path[0]):
		p.diags.Warnf(p.position(second.path[0]), "%q is promoted twice at one depth, as from %s, so it is left out, "+
			"as encoding/json does; rename one, or declare the field in the outer struct",
			second.name, second.goName())
	}
}
