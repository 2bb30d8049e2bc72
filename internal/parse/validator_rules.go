package parse

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// A validatorRule translates one rule of go-playground/validator, given its
// parameter, for a value of type t. It returns nil if JSON Schema cannot say the same.
type validatorRule func(t *model.Type, param string) []constraint

// constraint is a JSON Schema keyword with its value.
type constraint struct {
	keyword string
	value   *jsontree.Value
	// refusesZero is true if the Go zero value breaks the rule, so that the field cannot be left out.
	refusesZero bool
}

var validatorRules = map[string]validatorRule{
	"min":    atLeast,
	"gte":    atLeast,
	"max":    atMost,
	"lte":    atMost,
	"gt":     limit("exclusiveMinimum", "min", +1),
	"lt":     limit("exclusiveMaximum", "max", -1),
	"len":    exactSize,
	"eq":     equalTo,
	"ne":     otherThan,
	"oneof":  oneOfWords,
	"unique": uniqueElements,

	"email":            format("email"),
	"url":              format("uri"),
	"uuid":             format("uuid"),
	"uuid_rfc4122":     format("uuid"),
	"ipv4":             format("ipv4"),
	"ipv6":             format("ipv6"),
	"hostname_rfc1123": format("hostname"),
	"datetime":         timeLayout,

	"alpha":       matching(`^[A-Za-z]+$`),
	"alphanum":    matching(`^[0-9A-Za-z]+$`),
	"number":      matching(`^[0-9]+$`),
	"numeric":     matching(`^[+-]?[0-9]+(\.[0-9]+)?$`),
	"hexadecimal": matching(`^(0[Xx])?[0-9A-Fa-f]+$`),
	"hexcolor":    matching(`^#([0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})$`),
	"e164":        matching(`^\+?[1-9][0-9]{7,14}$`),
	"uuid4":       matching(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`),
	"http_url":    matching(`^[Hh][Tt][Tt][Pp][Ss]?://[^/?#]`),
	"printascii":  matching(`^[ -~]*$`),
	"startswith":  containing("^", ""),
	"endswith":    containing("", "$"),
	"contains":    containing("", ""),
}

var (
	atLeast = limit("minimum", "min", 0)
	atMost  = limit("maximum", "max", 0)
)

// limit bounds a number, or the length of a string or a slice. A length has no
// exclusive bound, so step is added to it: gt=2 is a minLength of 3.
func limit(onNumbers, side string, step int) validatorRule {
	return func(t *model.Type, param string) []constraint {
		bound := directive.Number(param)
		if bound == nil {
			return nil
		}
		if t.Is(model.Numeric) {
			sign := bound.Rat().Sign()
			if side == "max" {
				sign = -sign
			}
			return []constraint{{onNumbers, bound, sign > 0 || sign == 0 && step != 0}}
		}
		count, isWhole := bound.Int()
		if count += step; !isWhole || count < 0 {
			return nil
		}
		unit := "Length"
		if t.Is(model.List) {
			unit = "Items"
		}
		return []constraint{{side + unit, jsontree.NewInt(count), side == "min" && count > 0}}
	}
}

func exactSize(t *model.Type, param string) []constraint {
	return append(atLeast(t, param), atMost(t, param)...)
}

func equalTo(t *model.Type, param string) []constraint {
	if t.Is(model.List) {
		return exactSize(t, param)
	}
	return oneOf(t, []string{param})
}

func otherThan(t *model.Type, param string) []constraint {
	value, _ := partValue(t, directive.Part{Text: param})
	if value == nil || !t.Is(model.Scalar) {
		return nil
	}
	return []constraint{{"not", jsontree.NewObject().Set("const", value), isZeroValue(value)}}
}

// validatorWord is a value of oneof: a word, or several in single quotes.
var validatorWord = regexp.MustCompile(`'.*?'|\S+`)

func oneOfWords(t *model.Type, param string) []constraint {
	words := validatorWord.FindAllString(param, -1)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "'", "")
	}
	return oneOf(t, words)
}

func oneOf(t *model.Type, words []string) []constraint {
	var values []*jsontree.Value
	for _, word := range words {
		value, _ := partValue(t, directive.Part{Text: word})
		if value == nil {
			return nil
		}
		// If the type is an enum already, a value must be in both lists.
		allowed := t.Values() == nil || slices.ContainsFunc(t.Values(), value.Equal)
		if allowed && !slices.ContainsFunc(values, value.Equal) {
			values = append(values, value)
		}
	}
	if values == nil {
		return nil
	}
	return []constraint{{"enum", jsontree.NewArray(values...), !slices.ContainsFunc(values, isZeroValue)}}
}

func isZeroValue(value *jsontree.Value) bool {
	if number := value.Rat(); number != nil {
		return number.Sign() == 0
	}
	return value.IsFalse() || value.Equal(jsontree.NewString(""))
}

// uniqueElements translates unique alone. With a parameter, it compares one field of each element.
func uniqueElements(_ *model.Type, param string) []constraint {
	if param != "" {
		return nil
	}
	return []constraint{{"uniqueItems", jsontree.NewBool(true), false}}
}

func format(name string) validatorRule {
	return func(t *model.Type, _ string) []constraint {
		if t.Keywords.Format != "" && t.Keywords.Format != name {
			return nil
		}
		return []constraint{{"format", jsontree.NewString(name), true}}
	}
}

func timeLayout(t *model.Type, layout string) []constraint {
	name := map[string]string{"2006-01-02": "date", "2006-01-02T15:04:05Z07:00": "date-time"}[layout]
	if name == "" {
		return nil
	}
	return format(name)(t, "")
}

// matching takes a pattern that means the same in Go and in ECMA-262.
func matching(pattern string) validatorRule {
	return func(*model.Type, string) []constraint {
		return []constraint{{"pattern", jsontree.NewString(pattern), !regexp.MustCompile(pattern).MatchString("")}}
	}
}

func containing(before, after string) validatorRule {
	return func(t *model.Type, text string) []constraint {
		return matching(before+regexp.QuoteMeta(text)+after)(t, "")
	}
}

// notZero is what validator's required means for a value that is not behind a pointer.
// For types other than scalars, it is enough that the property is present.
func notZero(t *model.Type) []constraint {
	minimum := t.Keywords.Minimum
	others := slices.DeleteFunc(slices.Clone(t.Keywords.Enum), isZeroValue)
	switch {
	case t.Is(model.Scalar) && len(others) > 0 && len(others) < len(t.Keywords.Enum):
		// An enum must not list a value that another keyword refuses, so required,oneof=0 1 lists only 1.
		return []constraint{{"enum", jsontree.NewArray(others...), true}}
	case t.Kind == model.String:
		return atLeast(t, "1")
	case t.Kind == model.Bool:
		return equalTo(t, "true")
	case t.Kind == model.Uint, t.Kind == model.Int && minimum != nil && isZeroValue(minimum):
		return atLeast(t, "1")
	case t.Kind == model.Int, t.Kind == model.Float:
		return otherThan(t, "0")
	}
	return nil
}
