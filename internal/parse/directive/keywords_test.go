package directive

import (
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/internal/model"
)

// TestSchemaKeysMatchTheKeywordTable fails if //mcp:schema accepts a key that
// the parser would ignore, or lacks a key for a stored keyword.
func TestSchemaKeysMatchTheKeywordTable(t *testing.T) {
	// These are about a field or its struct, and the parser reads each by name.
	notKeywords := []string{"required", "optional", "header", "names", "readOnly", "writeOnly", "trim"}
	operands := map[valueKind]model.Operand{
		flag: model.FlagOperand, text: model.TextOperand, number: model.NumberOperand, count: model.CountOperand,
		object: model.SchemaOperand, literal: model.ValueOperand, literals: model.ValuesOperand,
	}
	schema := findSpec(Schema)
	for _, k := range schema.keys {
		switch keyword := model.KeywordNamed(k.name); {
		case slices.Contains(notKeywords, k.name):
		case !keyword.Stored():
			t.Errorf("%s has no row with a field in model.KeywordTable", k.name)
		case keyword.Takes != operands[k.kind]:
			t.Errorf("%s takes one kind of value here, and another in model.KeywordTable", k.name)
		}
	}
	for _, keyword := range model.KeywordTable {
		// A description is written as a comment, and not comes only from validator tags.
		if keyword.Stored() && keyword.Name != "description" && keyword.Name != "not" && schema.findKey(keyword.Name) == nil {
			t.Errorf("//mcp:schema has no key %s", keyword.Name)
		}
	}
}
