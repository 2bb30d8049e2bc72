package parse

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/parse/load"
)

// inferEnum turns a string type of the user's module into an enum if it has two
// or more constants. It skips a type with MarshalText, whose text may differ from the constants.
func (p *parser) inferEnum(node *model.Type, t *types.Named) {
	encodedAsIs := node.Kind == model.String || node.Kind == model.Text && isStringBased(t) && p.textWriter(t) == ""
	if encodedAsIs && p.inModule(p.program.Package(t.Obj())) {
		if values := p.enumValues(t, false); len(values) >= 2 {
			open := p.setting(t.Obj(), "enums").Text() == "marked"
			node.Enum = &model.Enum{Values: values, Open: open, Inferred: true}
			if !open {
				p.reportBuildValues(t, values)
			}
		}
	}
}

func isStringBased(t types.Type) bool { return isString(t.Underlying()) }

// markEnum applies //mcp:enum to the scalar inside the edited type. listed is the enum keyword beside it.
func (e *edit) markEnum(d *directive.Directive, listed *directive.Arg) {
	p := e.p
	depth := 0
	for t := e.root.Held(); hasItems(t) && t.Elem != nil && depth < maxTypeDepth; t = t.Elem.Held() {
		depth++
	}
	t := e.at(depth)
	if t == nil || t.Kind == model.Invalid {
		return
	}
	enum := model.Enum{Open: d.Get("open").On(), Titles: d.Get("titles").On(), Legacy: d.Get("legacy").On()}
	if old := t.Enum; old != nil {
		keep := func(key string, value *bool, inherited bool) { *value = *value || inherited && d.Get(key) == nil }
		keep("open", &enum.Open, old.Open && !old.Inferred)
		keep("titles", &enum.Titles, old.Titles && !enum.Legacy)
		keep("legacy", &enum.Legacy, old.Legacy && !enum.Titles)
	}
	enum.ByName = isInteger(t) && !enum.Open

	named, _ := types.Unalias(p.facts[t].typ).(*types.Named)
	switch {
	case t.Kind != model.String && t.Kind != model.Text && !isInteger(t):
		p.diags.Errorf(d.Pos, "//mcp:enum needs a string or integer type, and %s is %s; "+
			"list the values with //mcp:schema %s", p.nameOf(t), kindName(t), listKey(t))
		return
	case t.Kind == model.Text && !isStringBased(p.facts[t].typ):
		if listed == nil && t.Keywords.Enum == nil {
			p.diags.Errorf(d.Pos, "the text methods of %s decide how its values are written, "+
				"and mcpgen does not run them; list the values beside this directive, with //mcp:schema enum=a,b",
				p.nameOf(t))
		}
		return
	case named != nil:
		enum.Values = p.enumValues(named, enum.ByName)
		if !enum.Open {
			p.reportBuildValues(named, enum.Values)
		}
		if pkg := named.Obj().Pkg(); pkg != nil && pkg.Path() != t.Go.Package {
			for i := range enum.Values {
				enum.Values[i].Const = "" // t is named through an alias, whose package does not have the constants
			}
		}
	}
	if len(enum.Values) == 0 {
		p.diags.Errorf(d.Pos, "%s has no constants; "+
			"declare some of that type in its package, or list the values with //mcp:schema enum=a,b", p.nameOf(t))
		return
	}
	t.Enum, t.Keywords.Pos = &enum, d.Pos
}

func listKey(t *model.Type) string {
	if isScalar(t) {
		return "enum=a,b"
	}
	return `json={"enum":[...]}`
}

// reportBuildValues reports each constant of t that only some builds have, unless its value is in values anyway.
func (p *parser) reportBuildValues(t *types.Named, values []model.EnumValue) {
	for _, c := range p.constantsOf(t.Obj()) {
		listed := func(v model.EnumValue) bool { return v.Literal == c.Val().ExactString() }
		if p.onlyInSomeBuilds(c, t.Obj()) && p.inModule(p.program.Package(c)) && !slices.ContainsFunc(values, listed) {
			p.diags.Errorf(p.position(c), "%s is in a file that only some builds include, "+
				"so the values of %s would differ from build to build; "+
				"move it to a file with no build constraint, or mark the type //mcp:enum open",
				c.Name(), t.Obj().Name())
		}
	}
}

// enumValues returns the constants of t that every build has, each value once.
func (p *parser) enumValues(t *types.Named, byName bool) []model.EnumValue {
	var values []model.EnumValue
	literals, wires := map[string]bool{}, map[string]*types.Const{}
	for _, c := range p.constantsOf(t.Obj()) {
		if p.onlyInSomeBuilds(c, t.Obj()) {
			continue
		}
		n := p.noteOf(c)
		p.warnOfUntypedNeighbours(c, t)
		value := model.EnumValue{Literal: c.Val().ExactString(), Doc: n.describe(c.Name())}
		switch {
		case c.Val().Kind() == constant.Unknown:
			p.reportBroken(site{pos: p.position(c), path: &trail{name: c.Name()}, file: n.file(), node: n.node()})
			continue
		case c.Val().Kind() == constant.String:
			text := constant.StringVal(c.Val())
			if !utf8.ValidString(text) {
				p.diags.Errorf(p.position(c), "the value of %s is not UTF-8, so it cannot be encoded as JSON; change it",
					c.Name())
			}
			value.Wire = jsontree.NewString(text)
		case byName:
			value.Wire = jsontree.NewString(valueName(t.Obj().Name(), c.Name()))
		default:
			value.Wire = jsontree.NewNumber(value.Literal)
		}
		if literals[value.Literal] {
			continue
		}
		if earlier := wires[value.Wire.String()]; earlier != nil {
			p.diags.Errorf(p.position(c), "%s and %s would both be encoded as %s; rename one",
				earlier.Name(), c.Name(), value.Wire)
			continue
		}
		literals[value.Literal], wires[value.Wire.String()] = true, c
		if p.canName(c) && (n.file() == nil || !n.file().Conditional()) {
			value.Const = c.Name()
		}
		values = append(values, value)
	}
	return values
}

// warnOfUntypedNeighbours warns of the literals right below a constant of t that
// look like more of its values, but lack the type.
func (p *parser) warnOfUntypedNeighbours(c *types.Const, t *types.Named) {
	d := p.program.Declaration(c)
	if d == nil || !p.inModule(d.File.Package) {
		return
	}
	literal := map[constant.Kind]token.Token{constant.String: token.STRING, constant.Int: token.INT}[c.Val().Kind()]
	above := d.Node
	for _, spec := range specsBelow(d) {
		spec, start := spec.(*ast.ValueSpec), spec.Pos()
		if spec.Doc != nil {
			start = spec.Doc.Pos()
		}
		if spec.Type != nil || len(spec.Values) != 1 || spec.Names[0].IsExported() != c.Exported() ||
			p.program.Position(start).Line > p.program.Position(above.End()).Line+1 {
			return
		}
		if value, ok := spec.Values[0].(*ast.BasicLit); !ok || value.Kind != literal {
			return
		}
		p.diags.Warnf(p.program.Position(spec.Pos()), "%s has no type, so it is not a value of %s; "+
			"write %[1]s %[2]s = ..., or put a blank line above it",
			spec.Names[0].Name, t.Obj().Name())
		above = spec
	}
}

// specsBelow returns the specs that follow a constant in its const block.
func specsBelow(d *load.Declaration) []ast.Spec {
	for _, decl := range d.File.Syntax.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Pos() <= d.Node.Pos() && d.Node.Pos() < group.End() {
			return group.Specs[slices.IndexFunc(group.Specs, func(spec ast.Spec) bool { return spec == d.Node })+1:]
		}
	}
	return nil
}

// valueName returns the name that an integer constant is encoded as. For the type
// Mode, both ModeDryRun and protoc's Mode_MODE_DRY_RUN give dry_run.
func valueName(typeName, constName string) string {
	words, prefix := directive.Words(constName), directive.Words(typeName)
	for len(prefix) > 0 && len(words) > len(prefix) && slices.Equal(words[:len(prefix)], prefix) {
		words = words[len(prefix):]
	}
	return strings.Join(words, "_")
}

// constantsOf returns the constants of a type that its own package declares, in
// source order. They come from the source, as export data lacks unexported ones.
func (p *parser) constantsOf(obj *types.TypeName) []*types.Const {
	pkg := p.program.Package(obj)
	if pkg == nil {
		return nil
	}
	byType, known := p.constants[pkg]
	if !known {
		byType = map[string][]*types.Const{}
		checked := pkg.Source().Types
		for _, c := range inSourceOrder[*types.Const](p, checked.Scope()) {
			named, ok := types.Unalias(c.Type()).(*types.Named)
			if ok && named.Obj().Pkg() == checked && (c.Exported() || !pkg.Standard()) {
				byType[named.Obj().Name()] = append(byType[named.Obj().Name()], c)
			}
		}
		for _, file := range pkg.Files(nil) {
			p.diags = append(p.diags, file.Errors...) // a syntax error may have hidden some constants
		}
		p.constants[pkg] = byType
	}
	return byType[obj.Name()]
}
