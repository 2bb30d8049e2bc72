package importer

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/model"
)

var (
	stringKeywords = []string{"minLength", "maxLength", "pattern", "format"}
	numberKeywords = []string{"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf"} // in the order written
	arrayKeywords  = []string{"minItems", "maxItems", "uniqueItems"}
)

// constraintArgs writes those of the keywords that s has as arguments of //mcp:schema.
func constraintArgs(s *jsontree.Value, keywords ...string) (args, used []string) {
	for _, keyword := range keywords {
		value := s.Get(keyword)
		if !isValidKeyword(keyword, value) {
			continue
		}
		used = append(used, keyword)
		switch n := value.Rat(); {
		case value.IsTrue():
			args = append(args, keyword)
		case n != nil && n.IsInt() && n.Num().IsInt64():
			args = append(args, keyword+"="+n.RatString())
		case n != nil:
			args = append(args, keyword+"="+value.String())
		default:
			args = append(args, keyword+"="+quoteIfNeeded(value.Text()))
		}
	}
	return args, used
}

func (c *converter) planScalar(kind string, s *jsontree.Value, at place) (builder, []string) {
	var t goType
	var used []string
	switch rest := schemadoc.Without(s, "type"); {
	case kind == "string" && rest.String() == `{"format":"date-time"}` && !at.unshared:
		t.expr, used = "time.Time", []string{"format"}
	case kind == "string" && rest.String() == `{"contentEncoding":"base64"}`:
		t.expr, t.zeroIsAbsent, used = "[]byte", true, []string{"contentEncoding"}
	case kind == "string":
		if !boundsFit(model.String, s) {
			return nil, nil
		}
		t.expr = "string"
		t.keywords, used = constraintArgs(s, stringKeywords...)
	case kind == "boolean":
		t.expr = "bool"
	default:
		if t.expr = numberType(kind, s); t.expr == "" {
			return nil, nil
		}
		t.keywords, used = constraintArgs(s, numberKeywords...)
		if s.Has("format") {
			return c.planFormatted(kind, s, at)
		}
	}
	values := valuesOf(kind, s)
	if len(values) > 0 && len(t.keywords) > 0 && !c.accepts(s, values...) {
		return nil, nil
	}
	if len(values) > 0 {
		used = append(used, "enum")
	}
	return func() goType {
		switch {
		case kind == "string" && len(values) > 1:
			return c.enum(values, t.keywords, at)
		case len(values) > 0:
			t.keywords = append(t.keywords, "enum="+literals(values))
		case kind == "number" && !s.Has("multipleOf") && namesInteger(at.property):
			c.likelyIntegers = append(c.likelyIntegers, at.path)
		}
		return t
	}, used
}

// planFormatted plans a number that has a format. mcpgen never lists a number's format.
func (c *converter) planFormatted(kind string, s *jsontree.Value, at place) (builder, []string) {
	build, used := c.planScalar(kind, schemadoc.Without(s, "format"), at)
	return func() goType {
		c.leftOut(at, schemadoc.Only(s, "format"))
		t := build()
		if t.expr == "int" && strings.HasSuffix(s.Get("format").Text(), "64") {
			t.expr = "int64"
		}
		return t
	}, append(used, "format")
}

// numberType returns a type that holds every number that the schema names, or "".
func numberType(kind string, s *jsontree.Value) string {
	switch {
	case kind == "number" && boundsFit(model.Float, s):
		return "float64"
	case kind == "number" || !boundsFit(model.Int, s):
		return ""
	}
	expr := "int"
	for _, value := range slices.Concat(valuesOfKeys(s, numberKeywords), s.Get("enum").Items()) {
		switch n := value.Rat(); {
		case n == nil:
		case !n.IsInt() || !n.Num().IsInt64():
			return ""
		case n.Num().CmpAbs(big.NewInt(math.MaxInt32)) > 0:
			expr = "int64"
		}
	}
	return expr
}

func valuesOfKeys(s *jsontree.Value, keys []string) []*jsontree.Value {
	values := make([]*jsontree.Value, len(keys))
	for i, key := range keys {
		values[i] = s.Get(key)
	}
	return values
}

// valuesOf returns the distinct values of an enum that are of the given type.
func valuesOf(kind string, s *jsontree.Value) []*jsontree.Value {
	return slices.DeleteFunc(slices.Clone(schemadoc.Distinct(s.Get("enum").Items())), func(value *jsontree.Value) bool {
		return value.Kind().String() != schemadoc.JSONKind(kind)
	})
}
