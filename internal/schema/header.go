package schema

import (
	"strconv"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/shared/mcpheader"
)

// markHeader adds x-mcp-header to a field's schema. The protocol limits an integer
// in a header to the range that JavaScript holds exactly, so a wider type gets those bounds.
func markHeader(property *jsontree.Value, field *model.Field) {
	t := field.Type
	for t.Is(model.Wrapper) {
		t = t.Elem
	}
	if property.Get("type").Text() == "integer" && t.Bits == 64 && !property.Has("enum") && !property.Has("const") {
		limitBound(property, "minimum", "exclusiveMinimum", -mcpheader.MaxInteger)
		limitBound(property, "maximum", "exclusiveMaximum", mcpheader.MaxInteger)
	}
	property.Set(mcpheader.Keyword, jsontree.NewString(field.Header))
}

// limitBound sets keyword to limit, unless the schema already has a bound on that side that is closer to zero.
func limitBound(schema *jsontree.Value, keyword, exclusive string, limit int64) {
	for _, name := range []string{keyword, exclusive} {
		bound, err := strconv.ParseFloat(schema.Get(name).String(), 64)
		if err == nil && bound/float64(limit) <= 1 {
			return
		}
	}
	schema.Set(keyword, jsontree.NewNumber(strconv.FormatInt(limit, 10)))
}
