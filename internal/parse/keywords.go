package parse

import (
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// addKeywords applies the arguments of //mcp:schema. json= comes first, since
// it decides how the values of the others are read.
func (e *edit) addKeywords(args []*directive.Arg) {
	for _, whole := range []bool{true, false} {
		for _, arg := range args {
			// The other keys, such as optional, are about the field or its struct, not the type.
			if model.KeywordNamed(arg.Key).Stored() && whole == (arg.Key == "json") {
				e.addKeyword(arg)
			}
		}
	}
}

func (e *edit) addKeyword(arg *directive.Arg) {
	before := len(e.p.diags)
	e.addingSchema = arg.Key == "json"
	t := e.at(arg.Depth)
	e.addingSchema = false
	if t == nil {
		if len(e.p.diags) == before {
			e.p.diags.Errorf(arg.Pos, "%s applies to the elements of a slice, array or map, "+
				"and %s has none at that depth; remove \"items.\"", arg.Name(), e.subject)
		}
		return
	}
	if t.Kind == model.Invalid {
		return
	}
	keyword := model.KeywordNamed(arg.Key)
	if !keyword.Fits(t) {
		subject := e.subject
		if arg.Depth > 0 {
			subject = "an element of " + subject
		}
		e.p.diags.Errorf(arg.Pos, "%s applies to %s, and %s is %s; %s",
			arg.Key, keyword.AppliesTo.Noun, subject, kindName(t), adviseKeyword(arg, t))
		return
	}
	t.Keywords.Pos = e.pos
	if value := e.keywordValue(t, keyword, arg); value != nil {
		t.Keywords.Add(keyword, value)
	}
}

func adviseKeyword(arg *directive.Arg, t *model.Type) string {
	if hasItems(t) && model.KeywordNamed(arg.Key).Fits(t.Elem.Held()) {
		return "write items." + arg.Name() + " for its elements"
	}
	for _, similar := range [][]string{{"minimum", "minLength", "minItems"}, {"maximum", "maxLength", "maxItems"}} {
		for _, other := range similar {
			if slices.Contains(similar, arg.Key) && model.KeywordNamed(other).Fits(t) {
				return diag.DidYouMean(other)
			}
		}
	}
	if t.Kind == model.Custom {
		return "put it inside json="
	}
	return "remove it"
}

// keywordValue returns the value of an argument as JSON, or nil after reporting why t cannot have it.
func (e *edit) keywordValue(t *model.Type, keyword *model.Keyword, arg *directive.Arg) *jsontree.Value {
	switch format := t.Keywords.Format; {
	case arg.Key == "enum":
		return e.enumValue(t, arg)
	case arg.Key == "default" && e.root.Is(model.Wrapper) && e.root.Is(model.AcceptsNull) && arg.Raw == "null":
		return jsontree.NewNull()
	case arg.Key == "multipleOf" && directive.Number(arg.Text()).Rat().Sign() <= 0:
		e.p.diags.Errorf(arg.Pos, "multipleOf takes a number above 0, not %s", arg.Raw)
		return nil
	case arg.Key == "format" && format != "" && format != arg.Text():
		e.p.diags.Errorf(arg.Pos, "the type of %s has the format %s already, and a string can have only one; remove this one",
			e.subject, format)
		return nil
	}
	//exhaustive:enforce
	switch keyword.Takes {
	case model.TextOperand:
		return jsontree.NewString(arg.Text())
	case model.NumberOperand:
		return directive.Number(arg.Text())
	case model.CountOperand:
		n, _ := strconv.Atoi(arg.Text()) // the directive's scanner has checked it
		return jsontree.NewInt(n)
	case model.FlagOperand:
		return jsontree.NewBool(arg.On())
	case model.ValueOperand:
		return e.readValue(t, arg)
	case model.ValuesOperand:
		return jsontree.NewArray(e.readValues(t, arg)...)
	case model.NamesOperand, model.SchemaOperand, model.SchemasOperand, model.SchemaMapOperand:
	}
	return arg.JSON()
}

// enumValue reads an enum keyword, which may only narrow the one that t already has.
func (e *edit) enumValue(t *model.Type, arg *directive.Arg) *jsontree.Value {
	before := len(e.p.diags)
	values := e.readValues(t, arg)
	if len(values) == 0 && len(e.p.diags) == before {
		e.p.diags.Errorf(arg.Pos, "an empty enum allows no value; list some")
	}
	seen := map[string]bool{}
	for _, value := range values {
		key := value.String()
		if n := value.Rat(); n != nil {
			key = n.String()
		}
		switch inherited := t.Keywords.Enum; {
		case seen[key]:
			e.p.diags.Errorf(arg.Pos, "enum lists %s twice; keep one", value)
		case inherited != nil && !slices.ContainsFunc(inherited, value.Equal):
			e.p.diags.Errorf(arg.Pos, "the type of %s does not allow %s; list only values of its own enum", e.subject, value)
		}
		seen[key] = true
	}
	if len(values) == 0 {
		return nil
	}
	return jsontree.NewArray(values...)
}
