package parse

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/load"
)

// direction says whether a value is an argument or a result.
type direction uint8

const (
	input direction = iota
	output
)

// alreadyReported is the problem of a type whose declaration has had its diagnostic.
const alreadyReported = "-"

// trail is a field path, linked backwards so that a step costs the same at any depth.
type trail struct {
	parent *trail
	name   string
}

func (t *trail) String() string {
	var names []string
	for ; t != nil; t = t.parent {
		names = append(names, t.name)
	}
	slices.Reverse(names)
	return strings.Join(names, "")
}

// trailFrom starts a path at a named type, or else at the function that uses t.
func (p *parser) trailFrom(t types.Type, function string) *trail {
	if named, ok := indirect(t).(interface{ Obj() *types.TypeName }); ok && p.inModule(p.program.Package(named.Obj())) {
		if _, isStruct := indirect(t).Underlying().(*types.Struct); isStruct {
			return &trail{name: named.Obj().Name()}
		}
	}
	return &trail{name: function}
}

// site is where a type is used.
type site struct {
	pos   diag.Position // the last place on the path that the user can edit
	path  *trail
	field *model.Field // if the type is directly in one, or behind its pointer
	// foreign is set if the last field on the path is one that the user cannot edit.
	foreign bool

	// The syntax that names the type, in which to look for a type error.
	file *load.File
	node ast.Node
}

type reachedBody struct {
	body      *model.Body
	direction direction
}

// finding keeps a fault from being reported again for each path that reaches it.
type finding struct {
	pos  diag.Position
	text string
}

func (p *parser) report(s site, text string) {
	if p.isNew(s, text) {
		p.diags.Errorf(s.pos, "%s%s", s.path, s.advise(text))
	}
}

func (p *parser) isNew(s site, text string) bool {
	key := finding{s.pos, text}
	defer func() { p.reported[key] = true }()
	return !p.reported[key]
}

// advise replaces a message's fix where it asks for an edit that the user cannot make.
func (s site) advise(text string) string {
	if end := strings.LastIndex(text, "; "); s.foreign && end >= 0 {
		return text[:end] + "; that field belongs to another module, so copy the fields that you need into a struct of your own"
	}
	return text
}

func (p *parser) reportBroken(s site) {
	reason := ""
	if s.file != nil {
		if reason = s.file.TypeError(s.node); reason == "" && s.file.NamesC(s.node) {
			p.report(s, " uses a C type, which generated code cannot name; use a Go type, and convert it in the handler")
			return
		}
	}
	if reason == "" {
		reason = "run go build to see why"
	}
	p.report(s, " does not compile: "+strings.Join(strings.Fields(reason), " "))
}

func (p *parser) enter(s site, field *model.Field) site {
	known := p.fields[field]
	s.path, s.field = &trail{s.path, "." + known.goName}, field
	s.foreign = true
	if d := known.declaration; d != nil {
		s.file, s.node = d.File, d.Node
		if p.inModule(d.File.Package) {
			s.pos, s.foreign = field.Pos, false
		}
	}
	return s
}

// reach reports every reason why type t, used at s, cannot be an argument or a result.
func (p *parser) reach(t *model.Type, dir direction, s site) {
	var chain []*model.Type
	for ; t != nil && !slices.Contains(chain, t); t = t.Elem {
		chain = append(chain, t)
		if d := p.facts[t].declaration; d != nil {
			s.file, s.node = d.File, d.Node
		}
		if t.Elem != nil && (t.Kind != model.Pointer || len(chain) > 1) {
			s.field = nil
		}
		if problem := p.problemOf(t, dir, s); problem == alreadyReported {
			return
		} else if problem != "" {
			p.report(s, ": "+p.nameOf(t)+" "+problem)
			return
		}
		switch {
		case t.Kind == model.Invalid:
			p.reportBroken(s)
		case t.Body != nil:
			p.reachBody(t, dir, s)
		case t.Key != nil:
			p.reach(t.Key, dir, s)
		}
	}
}

func (p *parser) reachBody(t *model.Type, dir direction, s site) {
	if problem := p.unusable[t.Body]; problem != "" {
		p.report(s, ": "+p.nameOf(t)+" "+problem)
	}
	if t.Kind == model.Struct && len(t.Body.Fields) == 0 && hidesData(p.facts[t].typ) {
		if text := ": " + p.nameOf(t) + " has no exported fields, so it is encoded as {}; " +
			"use a type with exported fields or marshal methods"; p.isNew(s, text) {
			p.diags.Warnf(s.pos, "%s%s", s.path, s.advise(text))
		}
	}
	if dir == input && t.Body.IsUntagged() {
		p.report(s, ": "+p.nameOf(t)+" is a union of structs with no discriminator, so it cannot be decoded; "+
			"add discriminator=KEY to its //mcp:union")
	}
	key := reachedBody{t.Body, dir}
	if p.reached[key] {
		return
	}
	p.reached[key] = true
	for _, field := range t.Body.Fields {
		if p.fields[field].absent[dir] {
			continue
		}
		inner := p.enter(s, field)
		if dir == input {
			p.adviseOnTags(t, field, inner)
		}
		if problem := p.fields[field].problems[dir]; problem != "" {
			p.report(inner, " "+problem)
			continue
		}
		p.reach(field.Type, dir, inner)
	}
	for _, variant := range t.Body.Variants {
		inner := site{pos: s.pos, path: &trail{s.path, ".(" + variant.Type.Go.Name + ")"}}
		if d := p.facts[variant.Type].declaration; d != nil && p.inModule(d.File.Package) {
			inner.pos = variant.Pos
		}
		p.reach(variant.Type, dir, inner)
	}
}

// hidesData reports whether a struct has an unexported field that may have been meant to be encoded.
func hidesData(t types.Type) bool {
	if protobuf, _, _ := types.LookupFieldOrMethod(t, true, nil, "ProtoMessage"); protobuf != nil {
		return false // an empty message has only bookkeeping
	}
	body := t.Underlying().(*types.Struct)
	for i := range body.NumFields() {
		if v := body.Field(i); !v.Exported() && !v.Embedded() && v.Name() != "_" && reflect.StructTag(body.Tag(i)).Get("json") != "-" {
			return true
		}
	}
	return false
}

// problemOf says why t cannot be used at s, as the rest of a sentence that starts with its name.
func (p *parser) problemOf(t *model.Type, dir direction, s site) string {
	known := p.facts[t]
	if known.problem != "" || t.Kind == model.Invalid {
		return known.problem
	}
	inferred := s.field != nil && (isScalar(t) || t.Kind == model.Text || t.Kind == model.Custom)
	// An unnamed pointer or container is hidden only because its element is, and the element is checked next.
	if t.Go.Hidden && !inferred && (t.Elem == nil || t.Go.Kind == model.GoNamed && t.Kind != model.Nullable) {
		if t.Go.Kind == model.GoStruct && t.Body != nil && slices.ContainsFunc(t.Body.Fields, isInvalid) {
			return "" // better reported at the field
		}
		return "cannot be named by generated code, being unexported or internal; " +
			"export it or an alias of it, or use a type of your own"
	}
	if t.Kind != model.Text && t.Kind != model.Custom {
		return ""
	}
	method := map[model.Kind][2]string{
		model.Text:   {input: unmarshalText, output: marshalText},
		model.Custom: {input: unmarshalJSON, output: marshalJSON},
	}[t.Kind][dir]
	switch {
	case t.Kind == model.Custom && t.Keywords.JSON == nil:
		return `writes or reads its own JSON, and mcpgen does not guess its shape; give the type or the field a schema, such as //mcp:schema json={"type":"string"}`
	case hasMethod(known.typ, method):
		return ""
	case dir == input:
		return "has marshal methods but no " + method + ", so it cannot be an argument; add that method"
	}
	return "has marshal methods but no " + method + ", so it cannot be a result; add that method"
}

func isInvalid(field *model.Field) bool { return field.Type.Held().Kind == model.Invalid }
