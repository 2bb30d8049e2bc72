package parse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
)

// selected is one path, or the part of it that is still to be followed.
type selected struct {
	names  []string
	choice int // its index among the tool's paths
}

// narrowing is a type at one path of the result.
type narrowing struct {
	t    *model.Type
	path string
}

// readPaths applies select= and fields to the result. It returns false after reporting an error in select=.
func (v *viewer) readPaths() bool {
	h, selection, fields := &v.tool.Handler, v.directive.Get("select"), v.directive.Get("fields")
	var paths []selected
	switch {
	case selection != nil:
		before := len(v.p.diags)
		v.view.Select = selection.Strings()
		if !v.checkPathList(selection) {
			return false
		}
		for i, path := range v.view.Select {
			paths = append(paths, selected{v.splitPath(path, selection.Pos), i})
		}
		if len(v.p.diags) > before {
			return false
		}
	case fields != nil:
		names, _ := v.p.properties(h.Value)
		if len(names) == 0 {
			v.p.diags.Errorf(fields.Pos, "fields needs properties to choose from, and the result of %s %s; remove fields",
				h.Func, whyNoProperties(h.Value))
		}
		for i, name := range names {
			paths = append(paths, selected{[]string{name}, i})
		}
	}
	if len(paths) == 0 {
		return true
	}
	if fields != nil {
		v.readChoices(fields, paths)
	}
	h.Value = v.narrow(h.Value, "", paths)
	return true
}

func (v *viewer) readChoices(fields *directive.Arg, paths []selected) {
	for _, path := range paths {
		v.view.Choices = append(v.view.Choices, strings.Join(path.names, "."))
	}
	if !v.checkPathList(fields) {
		return
	}
	for _, path := range fields.Strings() {
		if i := slices.Index(v.view.Choices, path); i >= 0 {
			v.view.Defaults = append(v.view.Defaults, i)
		} else if v.view.Select != nil {
			v.p.diags.Errorf(fields.Pos, "fields takes paths that select lists, and %s is not one; %s",
				path, diag.SuggestOr(path, v.view.Choices, "add it to select"))
		} else if strings.Contains(path, ".") {
			v.p.diags.Errorf(fields.Pos, "without select, fields takes only top-level properties, and %s is not one; "+
				"list all the choices in select=", path)
		} else {
			v.p.diags.Errorf(fields.Pos, "the result of %s has no property %s; %s",
				v.f.obj.Name(), path, diag.Suggest(path, v.view.Choices))
		}
	}
}

// splitPath returns the property names on a path, and reports one that the
// result lacks. It cannot simply split at dots, since a name may contain one.
func (v *viewer) splitPath(path string, pos diag.Position) []string {
	var steps []string
	holders := []*model.Type{v.tool.Handler.Value}
	for rest := path; rest != ""; {
		names, types := v.p.properties(holders...)
		step := ""
		for _, name := range names {
			if strings.HasPrefix(rest+".", name+".") && len(name) > len(step) {
				step = name
			}
		}
		if step == "" {
			v.reportUnknownPath(pos, strings.Join(steps, "."), rest, holders, names)
			return nil
		}
		steps, holders, rest = append(steps, step), types[step], strings.TrimPrefix(rest[len(step):], ".")
	}
	return steps
}

// reportUnknownPath reports a path that exists as far as known, where the holders have these names, and then goes on with rest.
func (v *viewer) reportUnknownPath(pos diag.Position, known, rest string, holders []*model.Type, names []string) {
	path, subject, fix := joinPath(known, rest), known, "select "+known+" whole"
	if known == "" {
		subject, fix = "the result of "+v.f.obj.Name(), "remove select"
	}
	if len(names) == 0 {
		why := "is a string" // a union's discriminator
		if len(holders) > 0 {
			why = whyNoProperties(holders[0])
		}
		v.p.diags.Errorf(pos, "cannot select %s, since %s %s; %s", path, subject, why, fix)
		return
	}
	name, deeper, _ := strings.Cut(rest, ".")
	fix = diag.Suggest(name, names)
	if closest := diag.Closest(name, names); closest != "" {
		fix = diag.DidYouMean(strings.TrimSuffix(joinPath(known, closest)+"."+deeper, "."))
	}
	if known == "" && name == model.ResultKey && deeper != "" && v.tool.Handler.WrapsResult() {
		fix = "paths start inside the result, so write " + deeper
	}
	v.p.diags.Errorf(pos, "cannot select %s, since %s has no property %s; %s", path, subject, name, fix)
}

// whyNoProperties is the rest of a sentence about a value of type t, in which no path can continue.
func whyNoProperties(t *model.Type) string {
	t, verb := t.Held(), "is "
	if t.Is(model.HasItems) {
		t, verb = t.Elem.Held(), "holds values that are each "
	}
	switch t.Kind {
	case model.Struct:
		return verb + "a struct with no properties"
	case model.Invalid:
		return verb + "of a type that mcpgen cannot encode"
	default:
		return verb + t.Noun()
	}
}

// properties returns the names that a path can continue with inside the
// holders, and the types of each. A name has several in a union.
func (p *parser) properties(holders ...*model.Type) (names []string, types map[string][]*model.Type) {
	types = map[string][]*model.Type{}
	add := func(name string, t ...*model.Type) {
		if _, listed := types[name]; !listed {
			names = append(names, name)
		}
		types[name] = append(types[name], t...)
	}
	seen := map[*model.Type]bool{}
	for queue := slices.Clone(holders); len(queue) > 0; queue = queue[1:] {
		switch t := queue[0]; {
		case seen[t] || t.Keywords.JSON != nil || t.ResultJSON != nil:
		case t.Kind == model.Struct:
			for _, field := range p.resultFields(t) {
				add(field.Name, field.Type)
			}
		case t.Kind == model.Union:
			if t.Body.Discriminator != "" {
				add(t.Body.Discriminator)
			}
			queue = append(queue, t.Children()...)
		case t.Elem != nil:
			queue = append(queue, t.Elem)
		}
		seen[queue[0]] = true
	}
	return names, types
}

// narrow returns a copy of t, which is at a path of the result, with only the selected properties.
func (v *viewer) narrow(t *model.Type, at string, paths []selected) *model.Type {
	// A union may have a variant with no properties, or one that is a list of the same union.
	if names, _ := v.p.properties(t); len(names) == 0 {
		return t
	}
	if done := v.narrowed[narrowing{t, at}]; done != nil {
		return done
	}
	part := v.copyForView(t, at)
	v.narrowed[narrowing{t, at}] = part
	part.Keywords.UniqueItems = false // elements may differ only in what is left out
	switch t.Kind {
	case model.Struct:
		part.Body.Fields = slices.DeleteFunc(part.Body.Fields, func(field *model.Field) bool {
			return !v.narrowField(field, at, paths)
		})
		part.Body.Extra = v.narrowExtra(t.Body.Extra)
	case model.Union:
		for i, variant := range t.Body.Variants {
			part.Body.Variants[i].Type = v.narrow(variant.Type, at, paths)
		}
	default:
		part.Elem = v.narrow(t.Elem, at, paths)
	}
	return part
}

// narrowExtra returns what remains of the field, perhaps nil, that holds a struct's
// other keys. No path names those, so they are sent only when everything is.
func (v *viewer) narrowExtra(extra *model.Field) *model.Field {
	if extra == nil || v.view.Select != nil || v.view.Defaults != nil {
		return nil
	}
	copied := new(*extra)
	copied.Choices, v.p.fields[copied] = []int{}, v.p.fields[extra]
	return copied
}

// narrowField narrows a copied field of the struct at a path, and reports whether any of it is selected.
func (v *viewer) narrowField(field *model.Field, at string, paths []selected) bool {
	var inside []selected
	var choices []int
	for _, path := range paths {
		if path.names[0] == field.Name {
			inside, choices = append(inside, selected{path.names[1:], path.choice}), append(choices, path.choice)
		}
	}
	if len(inside) == 0 {
		return false
	}
	// If all the paths through a nested struct lead to this field, it is sent whenever that struct is.
	if v.view.Choices != nil && (at == "" || len(inside) < len(paths)) {
		field.Choices, field.Required = choices, false
	}
	if len(inside[0].names) > 0 {
		field.Type = v.narrow(field.Type, joinPath(at, field.Name), inside)
	}
	return true
}

// fieldsArgument returns the argument "fields". Its names are decoded as indexes of View.Choices.
func (v *viewer) fieldsArgument(key *directive.Arg) *model.Field {
	choice := &model.Type{Kind: model.Int, Bits: 64, Go: &model.GoType{Name: "int"}, Enum: &model.Enum{ByName: true}}
	for i, path := range v.view.Choices {
		choice.Enum.Values = append(choice.Enum.Values, model.EnumValue{Wire: jsontree.NewString(path), Literal: strconv.Itoa(i)})
	}
	list := &model.Type{Kind: model.Slice, Go: &model.GoType{Kind: model.GoSlice, Elem: choice.Go}, Elem: choice, Pos: key.Pos}
	list.Keywords.Description = "The properties to return. Leave it out to get all of them."
	if v.view.Defaults != nil {
		list.Keywords.Description = "The properties to return."
		list.Keywords.Default = jsontree.NewStrings(key.Strings()...)
	}
	return &model.Field{Name: resultfit.FieldsKey, Path: []model.Step{{Name: model.ViewFields}}, Type: list, Pos: key.Pos}
}
