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
	// param is set if the last field on the path is a parameter or a result, which can have no tag.
	param  bool
	holder *types.Named // the last struct on the path that a //mcp:type line can name
	// quiet is set inside a type that has had its own warning.
	quiet bool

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
		p.diags.Errorf(s.pos, "%s%s", s.path, text)
	}
}

func (p *parser) isNew(s site, text string) bool {
	key := finding{s.pos, text}
	defer func() { p.reported[key] = true }()
	return !p.reported[key]
}

// editable reports whether the user can edit a declaration, which may be nil. That
// of another module cannot be, nor one in the output of a generator such as sqlc.
func (p *parser) editable(d *load.Declaration) bool {
	return d != nil && p.inModule(d.File.Package) && !isGenerated(d.File.Syntax)
}

// isGenerated shows ast.IsGenerated only the comments before the package clause, because it would visit them all.
func isGenerated(file *ast.File) bool {
	n := 0
	for n < len(file.Comments) && file.Comments[n].Pos() < file.Package {
		n++
	}
	return ast.IsGenerated(&ast.File{Package: file.Package, Comments: file.Comments[:n]})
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
		s.file, s.node, s.param = d.File, d.Node, d.Param
		if p.editable(d) {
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
		if !p.accepts(t, dir, s) {
			return
		}
		s.quiet = p.warnOfUnnaturalType(t, s) || s.quiet
		if dir == output {
			p.warnOfUnknownShape(t, s)
		}
		switch {
		case t.Kind == model.Invalid:
			p.reportBroken(s)
		case t.Kind == model.Custom:
			p.warnOfBypassedAccess(p.facts[t].typ, dir, s)
		case t.Body != nil:
			p.reachBody(t, dir, s)
		case t.Key != nil:
			p.reach(t.Key, dir, s)
		}
	}
}

// accepts reports whether t itself can be used at s, whatever is wrong inside it. If not, it records why.
func (p *parser) accepts(t *model.Type, dir direction, s site) bool {
	known := p.facts[t]
	named, _ := known.typ.(*types.Named)
	if named != nil {
		if m := p.userMapping(named.Obj()); m != nil {
			m.reached = true
		}
	}
	subject := ": " + p.nameOf(t) + " "
	switch problem, need := p.problemOf(t, s), known.needs[dir]; {
	case problem == alreadyReported:
	case problem != "":
		p.refuseAt(s, dir, known.typ, subject+problem)
	case need.cause == "":
		return true
	case s.inMessage() && p.typesKey() != "natural":
		p.report(s, subject+"is part of a protobuf message that encoding/json cannot read; "+
			"add //mcp:package types=natural above the package clause")
	case named != nil && (need.remedy == needsSchema || p.mappable(named) != nil):
		p.askForMapping(dir, refusal{site: s, culprit: named, cause: subject + need.cause, remedy: need.remedy})
	case need.remedy == needsSchema:
		p.refuseAt(s, dir, nil, subject+need.cause+"; "+giveSchema)
	default:
		p.refuseAt(s, dir, nil, subject+need.cause+"; "+leaveOut)
	}
	return false
}

func (p *parser) reachBody(t *model.Type, dir direction, s site) {
	typ := p.facts[t].typ
	if problem := p.unusable[t.Body]; problem != "" {
		p.refuseAt(s, dir, typ, ": "+p.nameOf(t)+" "+problem)
	}
	if dir == input && t.Body.IsUntagged() {
		p.refuseAt(s, dir, typ, ": "+p.nameOf(t)+" is a union of structs with no discriminator, so it cannot be decoded; "+
			"add discriminator=KEY to its //mcp:union")
	}
	named := p.mappable(typ)
	if t.Kind == model.Struct && len(t.Children()) == 0 && t.ViewPath == "" && hidesData(typ) && !s.quiet {
		cause := ": " + p.nameOf(t) + " has no exported fields, so it is encoded as {}"
		if named != nil && !p.editable(p.facts[t].declaration) {
			p.askForMapping(dir, refusal{site: s, culprit: named, cause: cause, warning: true})
		} else if p.isNew(s, cause) {
			p.diags.Warnf(s.pos, "%s%s; use a type with exported fields or marshal methods", s.path, cause)
		}
	}
	if named != nil {
		s.holder = named
	}
	key := reachedBody{t.Body, dir}
	if p.reached[key] {
		return
	}
	p.reached[key] = true
	p.warnOfEmbeddedMappings(t, s)
	for _, field := range t.Body.AllFields() {
		if p.fields[field].absent[dir] {
			continue
		}
		inner := p.enter(s, field)
		if dir == input {
			p.adviseOnTags(t, field, inner)
		}
		if problem := p.fields[field].problems[dir]; problem != "" {
			p.refuseAt(inner, dir, nil, " "+problem)
			continue
		}
		p.reach(field.Type, dir, inner)
	}
	for _, variant := range t.Body.Variants {
		inner := site{pos: s.pos, path: &trail{s.path, ".(" + variant.Type.Go.Name + ")"}}
		if p.editable(p.facts[variant.Type].declaration) {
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
		v, tag := body.Field(i), reflect.StructTag(body.Tag(i))
		if !v.Exported() && !v.Embedded() && v.Name() != "_" && tag.Get("json") != "-" {
			return true
		}
	}
	return false
}

// problemOf says why t cannot be used at s, as the rest of a sentence that starts with its name.
func (p *parser) problemOf(t *model.Type, s site) string {
	known := p.facts[t]
	if known.problem != "" || t.Kind == model.Invalid {
		return known.problem
	}
	inferred := s.field != nil && t.Is(model.Scalar|model.TakesSchema)
	// An unnamed pointer or container is hidden only because its element is, and the element is checked next.
	if t.Go.Hidden && !inferred && (t.Elem == nil || t.Go.Kind == model.GoNamed && t.Kind != model.Nullable) {
		if t.Go.Kind == model.GoStruct && t.Body != nil && slices.ContainsFunc(t.Body.Fields, isInvalid) {
			return "" // better reported at the field
		}
		return "cannot be named by generated code, being unexported or internal; " +
			"export it or an alias of it, or use a type of your own"
	}
	return ""
}

func isInvalid(field *model.Field) bool { return field.Type.Held().Kind == model.Invalid }
