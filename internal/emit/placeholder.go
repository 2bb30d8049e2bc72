package emit

import (
	"regexp"
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/shared/format"
)

// markPlaceholders adds to a field's row the flag that lets a lenient decoder
// read "" as absent, if the field is optional and "" is not one of its values.
func (g *generator) markPlaceholders(row *fields, field *model.Field) {
	// For a Nullable, "" could as well mean null, which asks for a change where absent does not.
	if field.Required || g.pkg.Strict || field.Type.NonNil().Kind == model.Nullable {
		return
	}
	t := field.Type.Held()
	switch {
	// A single string would be read as a list of one.
	case t.Kind == model.Slice && canBeString(t.Elem.Held()), canBeString(t) && refusesEmptyString(t):
		g.flag(row, "NotEmpty", true)
	case !canBeString(t):
		g.flag(row, "NotString", true)
	default:
		return
	}
	g.needsV2()
}

func canBeString(t *model.Type) bool {
	if t.Kind == model.Union && t.Body.Discriminator == "" {
		return slices.ContainsFunc(t.Body.Variants, func(v model.Variant) bool { return canBeString(v.Type) })
	}
	return t.JSONKind() == jsontree.String || t.JSONKind() == jsontree.Absent
}

// refusesEmptyString reports whether the schema of a string type rules out "".
func refusesEmptyString(t *model.Type) bool {
	if values := t.Values(); values != nil {
		return !slices.Contains(jsontree.NewArray(values...).Strings(), "")
	}
	minLength, formatName, patterns := 0, t.Keywords.Format, t.Keywords.Patterns
	if t.Keywords.MinLength != nil {
		minLength = *t.Keywords.MinLength
	}
	if given := t.Keywords.JSON; given != nil {
		if given.Has("enum") {
			return !slices.Contains(given.Get("enum").Strings(), "")
		}
		minLength, _ = given.Get("minLength").Int()
		formatName, patterns = given.Get("format").Text(), []string{given.Get("pattern").Text()}
	}
	return t.Kind == model.Time || t.Kind == model.Duration || minLength > 0 || !format.Valid(formatName, nil) ||
		slices.ContainsFunc(patterns, func(source string) bool {
			goSyntax, _ := pattern.ToGo(source) // the schema stage has accepted it
			matches, _ := regexp.MatchString(goSyntax, "")
			return !matches
		})
}
