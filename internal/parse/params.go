package parse

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// Plain parameters and named results are read as the fields of a struct, so
// that every rule for fields applies to them. Generated code declares that struct.

// holdsArguments reports whether a handler's only parameter is the whole of its
// arguments, as a struct or a map is, and not one argument, as a string is.
func (p *parser) holdsArguments(t types.Type) bool {
	args := p.resolve(indirect(t))
	return args.Kind == model.Invalid || args.JSONKind() == jsontree.Object
}

// isOptions reports whether a variadic parameter takes functional options, such
// as ...grpc.CallOption. No client can send those, so the handler gets none.
func (p *parser) isOptions(t types.Type) bool {
	slice, ok := t.(*types.Slice)
	if !ok {
		return false
	}
	switch elem := slice.Elem().Underlying().(type) {
	case *types.Signature:
		return true
	case *types.Interface:
		return !elem.Empty() && p.resolve(slice.Elem()).Kind != model.Union
	}
	return false
}

func (p *parser) readPlainParams(f *function, params []operand, variadic bool) {
	if i := slices.IndexFunc(params, operand.isUnnamed); i >= 0 {
		p.diags.Errorf(params[i].site.pos, "each parameter of %s becomes a property, so it needs a name; "+
			"name it, or take one struct", f.obj.Name())
		return
	}
	body := p.structOf(f, params, variadic)
	f.handler.Args, f.argsSite = p.resolve(body), f.siteOf(params)
	f.handler.Params, f.handler.Variadic = p.declareStruct(f, "mcpParamsOf", body), variadic
}

func (p *parser) readNamedResults(f *function, results []operand) {
	if i := slices.IndexFunc(results, operand.isUnnamed); i >= 0 {
		p.diags.Errorf(results[i].site.pos, "each of the results of %s becomes a property, so it needs a name; "+
			"name them all, as in (items []Item, next string, err error), or return one struct", f.obj.Name())
		return
	}
	body := p.structOf(f, results, false)
	f.result, f.resultSite = body, f.siteOf(results)
	f.handler.Results = p.declareStruct(f, "mcpResultsOf", body)
}

func (o operand) isUnnamed() bool { return o.v.Name() == "" || o.v.Name() == "_" }

// siteOf returns the site of the struct that holds the operands.
func (f *function) siteOf(operands []operand) site {
	s := operands[0].site
	s.path = &trail{name: f.obj.Name()}
	return s
}

// structOf returns a struct whose fields are the operands' own variables, so
// that their positions and comments are found as a field's are.
func (p *parser) structOf(f *function, operands []operand, variadic bool) *types.Struct {
	naming := f.namesKey().Text()
	if naming == "" {
		naming = p.defaults().Get("names").Text()
	}
	var fields []*types.Var
	var tags []string
	named := map[string]*types.Var{}
	for i, o := range operands {
		name := applyNaming(o.v.Name(), naming)
		if earlier := named[name]; earlier != nil {
			p.diags.Errorf(o.site.pos, "%s and %s are both named %q in JSON; rename one", earlier.Name(), o.v.Name(), name)
			continue
		}
		named[name] = o.v
		if variadic && i == len(operands)-1 {
			name += ",omitempty"
		}
		fields, tags = append(fields, o.v), append(tags, fmt.Sprintf("json:%q", name))
	}
	return types.NewStruct(fields, tags)
}

// declareStruct gives body a name in the generated file, and returns the type to declare under it.
func (p *parser) declareStruct(f *function, prefix string, body *types.Struct) *model.GoType {
	named := p.resolve(body).Go
	declared := new(*named)
	declared.Fields = slices.Clone(named.Fields)
	for i := range declared.Fields {
		declared.Fields[i].Tag = "" // go vet reports a json tag on an unexported field
	}
	if named.Hidden {
		return declared // an error, which is reported where the type is reached
	}
	*named = model.GoType{Name: prefix + f.label(), Package: p.pkg.Path, PackageName: p.pkg.Name}
	p.declaredStructs = append(p.declaredStructs, named)
	return declared
}

// label stands for the function in a generated name: StoreGet for the method Store.Get.
func (f *function) label() string {
	if f.receiver == nil {
		return directive.Capitalize(f.obj.Name())
	}
	return directive.Capitalize(f.receiver.Name()) + directive.Capitalize(f.obj.Name())
}

// reserveStructNames adds the names from declareStruct to the package's
// identifiers. It numbers a name that is taken.
func (p *parser) reserveStructNames() {
	for _, named := range p.declaredStructs {
		base := named.Name
		for n := 2; ; n++ {
			if _, taken := p.out.Identifiers[named.Name]; !taken {
				break
			}
			named.Name = base + strconv.Itoa(n)
		}
		p.out.Identifiers[named.Name] = p.out.Pos
	}
}

// namesKey returns the names= of the function's first directive that has one, or nil.
func (f *function) namesKey() *directive.Arg {
	for _, d := range f.note.directives {
		if arg := d.Get("names"); arg != nil {
			return arg
		}
	}
	return nil
}

func (p *parser) checkNamesKey(f *function) {
	for _, d := range f.note.directives {
		switch arg := d.Get("names"); {
		case arg == nil || !f.valid:
		case f.handler.Params == nil && f.handler.Results == nil:
			p.diags.Errorf(arg.Pos, "names renames plain parameters and named results, and %s has neither; "+
				"put //mcp:schema names=%s on its struct", f.obj.Name(), arg.Raw)
		case arg.Text() != f.namesKey().Text():
			p.diags.Errorf(arg.Pos, "%s has two values of names; keep one", f.obj.Name())
		}
	}
}
