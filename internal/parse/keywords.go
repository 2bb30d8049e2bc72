package parse

import (
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// domain is the types that a keyword applies to.
type domain struct {
	name  string
	holds func(*model.Type) bool
}

func kinds(name string, kinds ...model.Kind) domain {
	return domain{name, func(t *model.Type) bool { return slices.Contains(kinds, t.Kind) }}
}

// domainOf returns the types that a keyword applies to. Annotations apply to all.
func domainOf(keyword string) (d domain, limited bool) {
	switch keyword {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return domain{"numbers", isNumber}, true
	case "minLength", "maxLength", "pattern":
		return kinds("strings", model.String, model.Text, model.Bytes), true
	case "format":
		return kinds("strings", model.String, model.Text), true
	case "enum":
		return domain{"strings, numbers and booleans", isScalar}, true
	case "minItems", "maxItems":
		return kinds("slices", model.Slice), true
	case "uniqueItems":
		return kinds("slices and arrays", model.Slice, model.Array), true
	case "closed":
		return kinds("structs", model.Struct), true
	case "json":
		return kinds("types with marshal methods, any and json.RawMessage", model.Custom, model.Text, model.Raw, model.Any), true
	}
	return domain{}, false
}

// addKeywords applies arguments of //mcp:schema. A whole schema comes first,
// since it decides how values are read.
func (e *edit) addKeywords(args []*directive.Arg) {
	for _, whole := range []bool{true, false} {
		for _, arg := range args {
			switch arg.Key {
			case "required", "optional", "header", "names": // these shape the struct, not the type
			default:
				if whole == (arg.Key == "json") {
					e.addKeyword(arg)
				}
			}
		}
	}
}

func (e *edit) addKeyword(arg *directive.Arg) {
	before := len(e.diags)
	t := e.at(arg.Depth)
	if t == nil {
		if len(e.diags) == before {
			e.diags.Errorf(arg.Pos, "%s applies to the elements of a slice, array or map, and %s has none at that depth; remove \"items.\"", arg.Name(), e.subject)
		}
		return
	}
	if t.Kind == model.Invalid {
		return
	}
	if d, limited := domainOf(arg.Key); limited && !d.holds(t) {
		subject := e.subject
		if arg.Depth > 0 {
			subject = "an element of " + subject
		}
		e.diags.Errorf(arg.Pos, "%s applies to %s, and %s is %s; %s", arg.Key, d.name, subject, kindName(t), adviseKeyword(arg, d, t))
		return
	}
	t.Keywords.Pos = e.pos
	e.setKeyword(t, arg)
}

func adviseKeyword(arg *directive.Arg, d domain, t *model.Type) string {
	if hasItems(t) && d.holds(t.Elem.Held()) {
		return "write items." + arg.Name() + " for its elements"
	}
	for _, kin := range [][]string{{"minimum", "minLength", "minItems"}, {"maximum", "maxLength", "maxItems"}} {
		for _, other := range kin {
			if d, _ := domainOf(other); slices.Contains(kin, arg.Key) && d.holds(t) {
				return "did you mean " + other + "?"
			}
		}
	}
	if t.Kind == model.Custom {
		return "put it inside json="
	}
	return "remove it"
}

// setKeyword adds one keyword to those that t has from its named type, which go on holding.
func (e *edit) setKeyword(t *model.Type, arg *directive.Arg) {
	const lower, upper = 1, -1
	switch k := &t.Keywords; arg.Key {
	case "title":
		k.Title = arg.Text()
	case "deprecated":
		k.Deprecated = arg.On()
	case "closed":
		k.Closed = arg.On()
	case "uniqueItems":
		k.UniqueItems = k.UniqueItems || arg.On()
	case "json":
		k.JSON = arg.JSON()
	case "minimum":
		tightenNumber(&k.Minimum, arg, lower)
	case "maximum":
		tightenNumber(&k.Maximum, arg, upper)
	case "exclusiveMinimum":
		tightenNumber(&k.ExclusiveMinimum, arg, lower)
	case "exclusiveMaximum":
		tightenNumber(&k.ExclusiveMaximum, arg, upper)
	case "minLength":
		tightenCount(&k.MinLength, arg, lower)
	case "maxLength":
		tightenCount(&k.MaxLength, arg, upper)
	case "minItems":
		tightenCount(&k.MinItems, arg, lower)
	case "maxItems":
		tightenCount(&k.MaxItems, arg, upper)
	case "multipleOf":
		if n := directive.Number(arg.Text()); n.Rat().Sign() <= 0 {
			e.diags.Errorf(arg.Pos, "multipleOf takes a number above 0, not %s", arg.Raw)
		} else if !slices.ContainsFunc(k.MultipleOf, n.Equal) {
			k.MultipleOf = append(slices.Clip(k.MultipleOf), n)
		}
	case "pattern":
		if !slices.Contains(k.Patterns, arg.Text()) {
			k.Patterns = append(slices.Clip(k.Patterns), arg.Text())
		}
	case "format":
		if k.Format != "" && k.Format != arg.Text() {
			e.diags.Errorf(arg.Pos, "the type of %s has the format %s already, and a string can have only one; remove this one", e.subject, k.Format)
		}
		k.Format = arg.Text()
	case "default":
		if e.root.Kind == model.Nullable && arg.Raw == "null" {
			k.Default = jsontree.NewNull()
		} else {
			k.Default = e.readValue(t, arg)
		}
	case "examples":
		k.Examples = e.readValues(t, arg)
	case "enum":
		e.narrowValues(t, arg)
	}
}

func tightenNumber(bound **jsontree.Value, arg *directive.Arg, tighter int) {
	if n := directive.Number(arg.Text()); *bound == nil || n.Rat().Cmp((*bound).Rat()) == tighter {
		*bound = n
	}
}

func tightenCount(bound **int, arg *directive.Arg, tighter int) {
	if n, _ := strconv.Atoi(arg.Text()); *bound == nil || (n-**bound)*tighter > 0 {
		*bound = &n
	}
}

func (e *edit) narrowValues(t *model.Type, arg *directive.Arg) {
	before := len(e.diags)
	values := e.readValues(t, arg)
	if len(values) == 0 && len(e.diags) == before {
		e.diags.Errorf(arg.Pos, "an empty enum allows no value; list some")
	}
	seen := map[string]bool{}
	for _, value := range values {
		key := value.String()
		if n := value.Rat(); n != nil {
			key = n.String()
		}
		switch inherited := t.Keywords.OneOf; {
		case seen[key]:
			e.diags.Errorf(arg.Pos, "enum lists %s twice; keep one", value)
		case inherited != nil && !slices.ContainsFunc(inherited, value.Equal):
			e.diags.Errorf(arg.Pos, "the type of %s does not allow %s; list only values of its own enum", e.subject, value)
		}
		seen[key] = true
	}
	if len(values) > 0 {
		t.Keywords.OneOf = values
	}
}
