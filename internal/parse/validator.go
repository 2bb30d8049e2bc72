package parse

import (
	"cmp"
	"go/types"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// validatorTags are the tag of go-playground/validator, and gin's name for the same rules.
var validatorTags = []string{"validate", "binding"}

// validation is what a field's validator tags say. It holds in arguments only:
// a service checks what it is given with these tags, and not what it returns.
type validation struct {
	typ        *model.Type // the field's type, with the tags' constraints
	unenforced []string    // the rules that have no JSON Schema form
	// refusesZero is true if the field's own rules refuse its zero value, which it has when it is absent.
	refusesZero bool
	// skipsFields is true if validator does not look at the fields of a struct that is zero.
	skipsFields bool
}

// readValidatorTags reads the tags of a struct's fields, which are in the order of slots.
func (p *parser) readValidatorTags(node *model.Type, slots []*slot) {
	if !slices.ContainsFunc(slots, func(s *slot) bool { return len(validatorRulesOf(s)) > 0 }) {
		return // the tags say nothing about this struct, so the usual rules decide what is required
	}
	for i, s := range slots {
		field := node.Body.Fields[i]
		known := p.fields[field]
		switch dialects := p.dialectsOf(s.field()); {
		case slices.Contains(dialects, "validator"):
			known.validation = p.validationOf(field, s)
			p.sided = append(p.sided, node.Body)
		case dialects == nil:
			known.ignoredRules = len(validatorRulesOf(s)) > 0
		}
	}
}

// dialectsOf returns the structtags of the package that declares v, and those of this package.
func (p *parser) dialectsOf(v *types.Var) []string {
	return slices.Concat(p.defaultsOf(v).Get("structtags").Strings(), p.defaults().Get("structtags").Strings())
}

// validatorRulesOf returns the rules of each validator tag that a field has.
func validatorRulesOf(s *slot) (tags [][]string) {
	for _, key := range validatorTags {
		if text := s.tag.Get(key); text != "" && text != "-" {
			tags = append(tags, strings.Split(text, ","))
		}
	}
	return tags
}

func (p *parser) validationOf(field *model.Field, s *slot) *validation {
	v := &validation{skipsFields: slices.ContainsFunc(validatorTags, func(key string) bool { return s.tag.Get(key) == "-" })}
	e := p.editField(field.Type, s.field().Name())
	e.pos = field.Pos
	for _, rules := range validatorRulesOf(s) {
		for depth, level := range splitAtDive(rules) {
			present := e.applyRules(v, level, depth, field.Quoted)
			v.refusesZero = v.refusesZero || present && depth == 0
		}
	}
	v.typ = e.root
	return v
}

// isRequiredArgument reports whether arguments must have a field of a struct. Its validator tags decide, if they are read.
func (p *parser) isRequiredArgument(field *model.Field) bool {
	if known := p.fields[field]; known.validation == nil || known.stated {
		return field.Required
	}
	return field.Default() == nil && p.refusesZero(field)
}

// refusesZero reports whether validator would refuse a field that was left out. It
// checks the fields of a nested struct even if the struct itself has no rules.
func (p *parser) refusesZero(field *model.Field) bool {
	switch v := p.fields[field].validation; {
	case field.BehindPointer():
		return false
	case v != nil && (v.refusesZero || v.skipsFields):
		return v.refusesZero
	}
	return field.Type.Kind == model.Struct && slices.ContainsFunc(p.argumentFields(field.Type.Body), p.refusesZero)
}

// splitAtDive returns the rules for the field, then those for its elements, and so on.
// The rules for a map's keys, from keys to endkeys, become one rule.
func splitAtDive(rules []string) [][]string {
	levels := [][]string{nil}
	for i := 0; i < len(rules); i++ {
		rule := strings.TrimSpace(rules[i])
		if end := slices.Index(rules[i:], "endkeys"); rule == "keys" && end > 0 {
			rule = strings.Join(rules[i:i+end+1], ",")
			i += end
		}
		if rule == "dive" {
			levels = append(levels, nil)
		} else {
			levels[len(levels)-1] = append(levels[len(levels)-1], rule)
		}
	}
	return levels
}

// validator cannot have a comma or a bar in a parameter, and takes these in their place.
var validatorEscapes = strings.NewReplacer("0x2C", ",", "0x7C", "|")

// applyRules adds the constraints of the rules for one depth of elements. It
// reports whether validator would refuse a value that was left out.
func (e *edit) applyRules(v *validation, rules []string, depth int, quoted bool) (mustBePresent bool) {
	var required, refusesZero bool
	omittable := false // an earlier rule makes validator skip the rest for a value that was left out
	wrapped := isWrapper(e.outermostAt(depth))
	for _, rule := range rules {
		name, param, _ := strings.Cut(rule, "=")
		switch name {
		case "":
		case "structonly", "nostructlevel":
			v.skipsFields = true
		case "omitempty", "omitzero":
			omittable, v.skipsFields = true, true
		case "omitnil":
			omittable = omittable || wrapped || e.root.Is(model.HasItems) // other values are never nil
		case "required":
			required = true
		default:
			var added []constraint
			// JSON cannot hold a parameter that is not UTF-8, which a tag can write as \xff.
			translatable := !quoted && !strings.Contains(rule, "|") && utf8.ValidString(param)
			if translate := validatorRules[name]; translate != nil && translatable {
				added = e.constrain(depth, func(t *model.Type) []constraint {
					return translate(t, validatorEscapes.Replace(param))
				})
			}
			if added == nil {
				v.unenforced = append(v.unenforced, rule)
			}
			// validator refuses a nil pointer under any rule that does not say otherwise.
			refusesZero = refusesZero || slices.ContainsFunc(added, func(c constraint) bool { return c.refusesZero || wrapped })
		}
		mustBePresent = mustBePresent || (required || refusesZero) && !omittable
	}
	if required && !wrapped && !refusesZero && !quoted {
		e.constrain(depth, notZero)
	}
	if mustBePresent && wrapped {
		e.refuseNull(depth)
	}
	return mustBePresent
}

// refuseNull refuses null for a type such as sql.NullString, because it gives the same Go value as an absent field.
func (e *edit) refuseNull(depth int) {
	held := e.at(depth) // This also copies the wrappers around it.
	if held == nil || held.Keywords.Default.Kind() == jsontree.Null {
		return
	}
	if t := e.outermostAt(depth).NonNil(); t.Kind == model.SQLNull && !isConvertedAbove(e.root, t) {
		t.RefusesNull = true
	}
}

// outermostAt returns the type of the values at a depth, with its wrappers, such as a pointer.
func (e *edit) outermostAt(depth int) *model.Type {
	t := e.root
	for ; depth > 0 && t.Held().Elem != nil; depth-- {
		t = t.Held().Elem
	}
	return t
}

// constrain adds constraints to the type at a depth, and returns them. If the
// type cannot take them all, it adds none and returns nil.
func (e *edit) constrain(depth int, translate func(*model.Type) []constraint) []constraint {
	t := e.at(depth)
	if t == nil || isConvertedAbove(e.root, t) {
		return nil
	}
	constraints := translate(t)
	if slices.ContainsFunc(constraints, func(c constraint) bool { return !e.p.meansTheSame(c.keyword, t) }) {
		return nil
	}
	for _, c := range constraints {
		if !holdsForEveryValue(c, t) {
			t.Keywords.Add(model.KeywordNamed(c.keyword), c.value)
			t.Keywords.Pos = cmp.Or(t.Keywords.Pos, e.pos)
		}
	}
	return constraints
}

// isConvertedAbove reports whether the way from root to its element t leads through
// a mapping. A rule is about the Go value, and t is then only what that is encoded as.
func isConvertedAbove(root, t *model.Type) bool {
	for ; root != t; root = root.Elem {
		if root.Kind == model.Mapped {
			return true
		}
	}
	return false
}

// meansTheSame reports whether a keyword says of the JSON of t what its rule says of the
// Go value. For example, max=3 counts the bytes of a []byte, and maxLength counts its base64.
func (p *parser) meansTheSame(keyword string, t *model.Type) bool {
	if t.Keywords.JSON != nil || t.ByName() || !model.KeywordNamed(keyword).Fits(t) {
		return false
	}
	if t.Kind == model.Text {
		// validator matches the text of a type such as uuid.UUID, but compares and measures the Go value.
		return keyword == "format" || keyword == "pattern" || isStringBased(p.facts[t].typ)
	}
	return t.Is(model.ComparesAsJSON | model.List)
}

// holdsForEveryValue reports whether c is a bound beyond the range of an integer type, as
// max=300 is on a uint8. That is harmless in a tag, but would be an error in //mcp:schema.
func holdsForEveryValue(c constraint, t *model.Type) bool {
	if !isInteger(t) {
		return false
	}
	lowest, highest := t.IntegerRange()
	switch c.keyword {
	case "minimum", "exclusiveMinimum":
		return c.value.Rat().Cmp(lowest.Rat()) < 0
	case "maximum", "exclusiveMaximum":
		return c.value.Rat().Cmp(highest.Rat()) > 0
	}
	return false
}
