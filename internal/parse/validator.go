package parse

import (
	"go/types"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/model"
)

// validatorTags are the tag of go-playground/validator, and gin's name for the same rules.
var validatorTags = []string{"validate", "binding"}

// validation is what a field's validator tags say. It holds in arguments only:
// a service checks what it is given with these tags, and not what it returns.
type validation struct {
	typ        *model.Type // the field's type, with the tags' constraints
	required   bool
	unenforced []string // the rules that have no JSON Schema form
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
	v := &validation{}
	e := p.editField(field.Type, s.field().Name())
	for _, rules := range validatorRulesOf(s) {
		for depth, level := range splitAtDive(rules) {
			present := e.applyRules(v, level, depth, field.Quoted)
			v.required = v.required || present && depth == 0
		}
	}
	v.typ = e.root
	v.required = v.required && field.Default() == nil && !field.BehindPointer()
	if p.fields[field].stated {
		v.required = field.Required
	}
	return v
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
	var required, omittable, refusesZero bool
	wrapped := depth > 0 && e.isWrappedAt(depth) || depth == 0 && e.root.Is(model.Wrapper)
	for _, rule := range rules {
		name, param, _ := strings.Cut(rule, "=")
		switch name {
		case "", "structonly", "nostructlevel":
		case "omitempty", "omitnil", "omitzero":
			omittable = true
		case "required":
			required = true
		default:
			var added []constraint
			if translate := validatorRules[name]; translate != nil && !quoted && !strings.Contains(rule, "|") {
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
	}
	if required && !wrapped && !refusesZero && !quoted {
		e.constrain(depth, notZero)
	}
	return required || refusesZero && !omittable
}

// isWrappedAt reports whether the elements at a depth are pointers, or can be null in another way.
func (e *edit) isWrappedAt(depth int) bool {
	t := e.root
	for ; depth > 0 && t.Held().Elem != nil; depth-- {
		t = t.Held().Elem
	}
	return t.Is(model.Wrapper)
}

// constrain adds constraints to the type at a depth, and returns them. If the
// type cannot take them all, it adds none and returns nil.
func (e *edit) constrain(depth int, translate func(*model.Type) []constraint) []constraint {
	t := e.at(depth)
	// A rule is about the Go value, which these types encode as something else.
	if t == nil || t.Keywords.JSON != nil || t.ByName() || t.Kind == model.Duration {
		return nil
	}
	constraints := translate(t)
	if slices.ContainsFunc(constraints, func(c constraint) bool { return !model.KeywordNamed(c.keyword).Fits(t) }) {
		return nil
	}
	for _, c := range constraints {
		t.Keywords.Add(model.KeywordNamed(c.keyword), c.value)
	}
	return constraints
}
