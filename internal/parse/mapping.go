package parse

import (
	"bytes"
	"go/types"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/parse/load"
)

// mapping says how a named type is encoded. It is a //mcp:type line, or a row of knownTypes.
type mapping struct {
	*directive.Directive
	home    *load.Package // the package that has the line; nil for a row
	row     *knownType
	reached bool // by a handler or a form
}

// converts reports whether the mapping has encode= or decode=. It is false for nil.
func (m *mapping) converts() bool {
	return m != nil && (m.Get("encode") != nil || m.Get("decode") != nil)
}

// replacesForm reports whether the mapping decides the type's JSON, and does not only add keywords to it.
func (m *mapping) replacesForm() bool {
	return m != nil && (m.converts() || m.Get("json") != nil || m.row != nil && m.row.form != fromKeys)
}

// keyOf identifies a type across packages that were loaded in different ways.
func keyOf(obj *types.TypeName) member {
	if obj.Pkg() == nil {
		return member{name: obj.Name()}
	}
	return member{obj.Pkg().Path(), obj.Name()}
}

// mappingName writes a type as a //mcp:type line names it.
func (p *parser) mappingName(obj *types.TypeName) string {
	if obj.Pkg() == nil || p.owns(obj.Pkg()) {
		return obj.Name()
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

// readMappings reads the //mcp:type lines of this package and of those that it imports directly.
func (p *parser) readMappings() {
	p.mappings = map[member][]*mapping{}
	own := p.addMappings(p.pkg)
	hasMapping := func(content []byte) bool { return bytes.Contains(content, []byte(directive.Prefix+directive.Type)) }
	for _, imported := range p.source.Types.Imports() {
		if pkg := p.program.Listed(imported.Path()); pkg != nil && !pkg.Standard() && len(pkg.Files(hasMapping)) > 0 {
			p.addMappings(pkg)
		}
	}
	// Mistakes are reported even if no tool reaches the type, since an importer may.
	for _, t := range own {
		if t.TypeParams().Len() == 0 {
			p.resolve(t)
			continue
		}
		for _, key := range []string{"encode", "decode"} {
			m := p.userMapping(t.Obj())
			p.findConverter(m, m.Get(key), t)
		}
	}
}

// addMappings records the lines of one package, and returns the types that they name.
func (p *parser) addMappings(home *load.Package) (mapped []*types.Named) {
	for _, d := range p.settingsOf(home) {
		if d.Name != directive.Type {
			continue
		}
		t := p.findMappedType(d.Subject, home)
		if t == nil {
			continue
		}
		m := &mapping{Directive: d, home: home}
		switch schema := d.Get("json"); {
		case len(d.Args) == 0 && !d.Faulty:
			p.diags.Errorf(d.Pos, "this line says nothing about %s; add json=, encode= or a keyword", t.Obj().Name())
		case schema != nil && m.converts():
			p.diags.Errorf(schema.Pos, "json= cannot go with encode= or decode=, whose types give the schema; remove one")
			continue
		}
		key := keyOf(t.Obj())
		p.mappings[key], mapped = append(p.mappings[key], m), append(mapped, t)
	}
	return mapped
}

// findMappedType returns the type that a line names, or nil after reporting why there is none.
func (p *parser) findMappedType(subject *directive.Arg, home *load.Package) *types.Named {
	name := subject.Raw
	if plain, _, _ := strings.Cut(strings.TrimLeft(name, "*[]"), "["); plain != name {
		p.diags.Errorf(subject.Pos, "a mapping covers every pointer, slice and instance of its type, "+
			"so it takes only the name; write %s", plain)
		return nil
	}
	pkg, base := home, name
	if i := strings.LastIndex(name, "."); i >= 0 {
		pkg, base = p.program.Import(name[:i]), name[i+1:]
		if pkg == nil {
			p.diags.Errorf(subject.Pos, "there is no package %s; %s", name[:i], p.advisePackage(name[:i], base))
			return nil
		}
	}
	obj, _ := p.scopeOf(pkg).Lookup(base).(*types.TypeName)
	if obj == nil && name == "error" {
		obj = types.Universe.Lookup(name).(*types.TypeName)
	}
	if obj == nil {
		p.diags.Errorf(subject.Pos, "package %s has no type %s; %s", pkg.Path, base,
			diag.SuggestOr(base, namesOf[*types.TypeName](p.scopeOf(pkg)), "write the import path, a dot and the name of a type"))
		return nil
	}
	named, ok := types.Unalias(obj.Type()).(*types.Named)
	if !ok {
		p.diags.Errorf(subject.Pos, "%s is an alias of %s, which has no name to map; "+
			"put //mcp:schema on the fields that use it", base, p.typeName(types.Unalias(obj.Type())))
		return nil
	}
	if named.TypeArgs().Len() > 0 {
		p.diags.Errorf(subject.Pos, "%s is an alias of one instance of a generic type, and a mapping covers them all; "+
			"write %s", base, p.mappingName(named.Obj()))
		return nil
	}
	return named
}

// advisePackage suggests the import path that was meant by a package's name or a misspelled path.
func (p *parser) advisePackage(written, name string) string {
	var paths []string
	for _, pkg := range p.program.Packages() {
		if pkg.Name == written && p.scopeOf(pkg).Lookup(name) != nil {
			return diag.DidYouMean(pkg.Path + "." + name)
		}
		paths = append(paths, pkg.Path)
	}
	if closest := diag.Closest(written, paths); closest != "" {
		return diag.DidYouMean(closest + "." + name)
	}
	return "write the whole import path, of a module that go.mod requires"
}

// scopeOf returns the declarations of a package, as this package sees them.
func (p *parser) scopeOf(pkg *load.Package) *types.Scope {
	if pkg == p.pkg {
		return p.source.Types.Scope()
	}
	exported, err := pkg.Exported()
	if err != nil {
		return types.NewScope(nil, 0, 0, "") // Program.Err reports a failure that matters
	}
	return exported.Scope()
}

// namesOf lists the objects of one kind in a scope.
func namesOf[T types.Object](scope *types.Scope) []string {
	return slices.DeleteFunc(scope.Names(), func(name string) bool {
		_, ok := scope.Lookup(name).(T)
		return !ok
	})
}

// userMapping returns the //mcp:type line for a type, or nil. It reports lines that disagree.
func (p *parser) userMapping(obj *types.TypeName) *mapping {
	all := p.mappings[keyOf(obj)]
	if len(all) == 0 {
		return nil
	}
	for _, other := range all[1:] {
		if !sameMapping(all[0], other) {
			p.diags.Errorf(all[0].Pos, "%s is mapped in two ways, in package %s at %s and in package %s at %s; "+
				"remove one line, or make them the same",
				obj.Name(), all[0].home.Name, all[0].Pos.Brief(), other.home.Name, other.Pos.Brief())
		}
	}
	return all[0]
}

func sameMapping(a, b *mapping) bool {
	return len(a.Args) == len(b.Args) && !slices.ContainsFunc(a.Args, func(arg *directive.Arg) bool {
		// In two packages, one name means two functions.
		isLocalName := (arg.Key == "encode" || arg.Key == "decode") && !strings.Contains(arg.Raw, ".")
		return isLocalName && a.home != b.home || !slices.ContainsFunc(b.Args, func(other *directive.Arg) bool {
			sameValue := arg.Text() == other.Text() || arg.JSON() != nil && arg.JSON().Equal(other.JSON())
			return arg.Name() == other.Name() && sameValue
		})
	})
}

// fillMapped fills the node of a named type, by its mapping if it has one. A
// line that only adds keywords to a type of the table keeps the table's form.
func (p *parser) fillMapped(node *model.Type, t *types.Named) {
	user, known := p.userMapping(t.Obj()), p.knownMapping(t)
	if user != nil && (user.replacesForm() || !known.replacesForm()) {
		known = nil
	}
	if known != nil && !p.fillForm(node, t, known) {
		known = nil
	}
	switch {
	case known != nil:
		p.applyMapping(node, t, known)
	case user.replacesForm():
		p.fillForm(node, t, user)
	default:
		p.fillNamed(node, t, false)
	}
	if user != nil {
		p.applyMapping(node, t, user)
	}
	if known != nil || user.replacesForm() {
		p.facts[node].original, p.facts[node].mapped = node, true
		node.Optional = canBeNull(node)
	}
}

// fillForm gives node the kind that m implies. It returns false if m is a row that does not fit t.
func (p *parser) fillForm(node *model.Type, t *types.Named, m *mapping) bool {
	switch {
	case m.row != nil && m.row.form == valueOrNull:
		return p.fillSQLNull(node, t)
	case m.row != nil && m.row.form == protobufForm:
		p.fillProtobuf(node, t)
	case m.converts():
		p.fillConverted(node, t, m)
	case m.row == nil:
		p.fillNamed(node, t, true)
	case !p.fillMarshaler(node, t, true): // a row leaves out the library's comment, which is about Go
		p.fillUnderlying(node, t, &note{})
	}
	return true
}

// applyMapping adds the keywords of m to node.
func (p *parser) applyMapping(node *model.Type, t *types.Named, m *mapping) {
	if schema := m.Get("json"); schema != nil && node.Kind != model.Invalid && !node.Is(model.TakesSchema) {
		p.diags.Errorf(schema.Pos, "json= describes what a type's own marshal methods write, and %s has none; "+
			"use encode= and decode= to change its JSON, or keywords such as pattern= to limit it", t.Obj().Name())
		return
	}
	e := p.editShared(node, t.Obj().Name())
	e.pos = m.Pos
	e.addKeywords(m.Args)
	e.finish()
	if m.row == nil {
		return
	}
	if m.row.result != "" {
		node.ResultJSON = jsontree.MustParse(m.row.result)
	}
	if m.row.decoder != "" {
		node.Decoder = m.row.decoder
	}
}

func canBeNull(t *model.Type) bool {
	if t.Kind == model.Mapped {
		return canBeAbsent(t.Elem)
	}
	return t.Kind == model.SQLNull || t.Keywords.JSON != nil && model.AllowsNull(t.Keywords.JSON)
}

// canBeAbsent reports whether a field of type t is optional without any tag.
func canBeAbsent(t *model.Type) bool {
	return t.Kind == model.Pointer || t.Kind == model.Nullable || t.Optional
}

// unmapped returns the node that a type with marshal methods has without its
// mapping. A field's or an alias's own json= goes on that node. It returns nil
// for a node that can take json= as it is, or not at all.
func (p *parser) unmapped(node *model.Type) *model.Type {
	known := p.facts[node]
	if known.original == nil || known.unfinished {
		return nil
	}
	if original := p.facts[known.original]; original.unmapped == nil {
		plain := p.newNode(original.typ)
		if !p.fillMarshaler(plain, original.typ, true) {
			return nil
		}
		if named, ok := original.typ.(*types.Named); ok {
			p.fillNamed(plain, named, true)
		}
		original.unmapped = plain
		p.checks = append(p.checks, func() { p.excuseFields(known.original) })
	}
	return p.facts[known.original].unmapped
}

// warnOfIdleMappings warns of this package's lines that none of its handlers needs.
// A package with no handlers has its lines for its importers.
func (p *parser) warnOfIdleMappings() {
	if len(p.out.Routers)+len(p.out.Forms) == 0 || p.diags.HasErrors() {
		return
	}
	for _, all := range p.mappings {
		if m := all[0]; m.home == p.pkg && !m.reached {
			p.diags.Warnf(m.Pos, "no tool of this package reaches %s, so this line has no effect here; "+
				"remove it, or move it to a package with no tools that those who need it import", m.Subject.Raw)
		}
	}
}

// warnOfEmbeddedMappings warns if a struct embeds a type whose mapping decides its JSON.
// The struct has that type's fields, as under encoding/json, so the mapping is not used.
func (p *parser) warnOfEmbeddedMappings(t *model.Type, s site) {
	for _, field := range t.Body.Fields {
		for _, v := range p.fields[field].embeddedIn {
			named, ok := types.Unalias(indirect(v.Type())).(*types.Named)
			if !ok || !p.userMapping(named.Obj()).replacesForm() {
				continue
			}
			p.userMapping(named.Obj()).reached = true
			if p.isNew(site{pos: p.position(v)}, "embeds a mapped type") {
				p.diags.Warnf(s.pos, "%s: %s embeds %s, so it has that type's fields and the //mcp:type line is not used; "+
					"give the embedded field a name in a json tag, or map %[2]s too", s.path, p.nameOf(t), p.typeName(named))
			}
		}
	}
}
