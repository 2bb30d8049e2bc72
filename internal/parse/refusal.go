package parse

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// need is why a type cannot be used in one direction until it has a //mcp:type line.
type need struct {
	cause  string // the rest of a sentence that starts with the type's name; "" if it needs nothing
	remedy remedy
}

// remedy is what the //mcp:type line must give.
type remedy uint8

const (
	needsFunction remedy = iota // encode= or decode=
	needsSchema                 // json=
)

// refusal is an error about a type, which waits until the tools that reach the type are known.
type refusal struct {
	site       site // the first one
	dir        direction
	culprit    types.Type // may be nil
	cause, fix string
}

// refuseAt records an error. Its text is "cause; fix", and follows the path of s.
// If the user cannot edit the place that the fix is for, the fix becomes a
// mapping: of t, which may be nil, or else of the struct that has the field.
func (p *parser) refuseAt(s site, dir direction, t types.Type, text string) {
	cause, fix := text, ""
	if end := strings.LastIndex(text, "; "); end >= 0 {
		cause, fix = text[:end], text[end+len("; "):]
	}
	if fix == leaveOut && s.param {
		fix = "use another type, or put the directive on a function that wraps this one"
	}
	named := p.mappable(t)
	ownType := named != nil && p.editable(p.program.Declaration(named.Obj()))
	switch {
	case named != nil && (s.foreign || !ownType):
		p.refuseUnmapped(s, dir, named, cause, needsFunction)
	case s.foreign && s.holder != nil:
		p.refuseUnmapped(s, dir, s.holder, cause, needsFunction)
	case p.isNew(s, text):
		r := &refusal{site: s, dir: dir, cause: cause, fix: fix}
		if s.holder != nil {
			r.culprit = s.holder
		}
		p.refusals = append(p.refusals, r)
	}
}

// mappable returns t if a //mcp:type line with functions can name it, or else nil.
func (p *parser) mappable(t types.Type) *types.Named {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || p.goType(named).Hidden || named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == runtimePath {
		return nil
	}
	return named
}

// refuseUnmapped records an error that a mapping of t would mend. There is one for each type and direction.
func (p *parser) refuseUnmapped(s site, dir direction, t *types.Named, cause string, remedy remedy) {
	fix := p.adviseMapping(t, dir, remedy)
	if !slices.ContainsFunc(p.refusals, func(r *refusal) bool { return r.fix == fix }) {
		p.refusals = append(p.refusals, &refusal{s, dir, t, cause, fix})
	}
}

// adviseMapping returns a fix that ends with the text to paste.
func (p *parser) adviseMapping(t *types.Named, dir direction, remedy remedy) string {
	line := directive.Prefix + directive.Type + " " + p.mappingName(t.Obj())
	where := "add this line above the package clause"
	if m := p.userMapping(t.Obj()); m != nil {
		line, where = "", "add this key to the line at "+m.Pos.Brief()
		if m.Get("json") != nil {
			where = "replace json= with this key at " + m.Pos.Brief()
		}
	}
	if remedy == needsSchema {
		return where + ", with the type's schema in place of {}: " + strings.TrimSpace(line+" json={}")
	}
	key := [...]string{input: "decode", output: "encode"}[dir]
	name := key + directive.Capitalize(t.Obj().Name())
	return fmt.Sprintf("write %s and %s: %s", p.converterExample(key, name, t), where, strings.TrimSpace(line+" "+key+"="+name))
}

// reportRefusals turns the refusals into errors. One that several tools run into names them all.
func (p *parser) reportRefusals() {
	if len(p.refusals) == 0 {
		return
	}
	users := p.toolsByType()
	for _, r := range p.refusals {
		text := r.site.path.String() + r.cause
		if tools := users[usage{r.culprit, r.dir}]; len(tools) > 1 {
			text += " (the tools " + strings.Join(tools, ", ") + " reach it)"
		}
		if r.fix != "" {
			text += "; " + r.fix
		}
		p.diags.Errorf(r.site.pos, "%s", text)
	}
}

// usage is a type in arguments, or in results.
type usage struct {
	typ types.Type
	dir direction
}

// toolsByType returns the names of the tools that reach each type.
func (p *parser) toolsByType() map[usage][]string {
	users := map[usage][]string{}
	var visit func(tool string, t *model.Type, dir direction, seen map[*model.Type]bool)
	visit = func(tool string, t *model.Type, dir direction, seen map[*model.Type]bool) {
		if t == nil || seen[t] {
			return
		}
		seen[t] = true
		if known := p.facts[t]; known != nil {
			key := usage{known.typ, dir}
			if tools := users[key]; len(tools) == 0 || tools[len(tools)-1] != tool {
				users[key] = append(tools, tool)
			}
		}
		for _, child := range t.Children() {
			visit(tool, child, dir, seen)
		}
	}
	for _, router := range p.out.Routers {
		for _, tool := range router.Tools {
			visit(tool.Name, tool.Handler.Args, input, map[*model.Type]bool{})
			visit(tool.Name, tool.Handler.Value, output, map[*model.Type]bool{})
		}
	}
	return users
}

// warnOfUnknownShape warns, once for each type, of a result whose schema is {} because nothing better is known.
func (p *parser) warnOfUnknownShape(t *model.Type, s site) {
	known := p.facts[t]
	cause, remedy := "writes its own JSON", needsSchema
	switch {
	case t.Keywords.JSON != nil:
		return
	case t.Kind == model.Any && isError(known.typ):
		cause, remedy = "is an interface whose values are mostly written as {}", needsFunction
	case t.Kind == model.Any && known.needs[input].cause != "":
		cause = "is an interface that is not marked //mcp:union"
	case t.Kind != model.Custom:
		return
	}
	fix := "give the field its schema with //mcp:schema json="
	if named, ok := known.typ.(*types.Named); ok {
		fix = p.adviseMapping(named, output, remedy)
		if !p.isNew(site{}, fix) {
			return
		}
	}
	p.diags.Warnf(s.pos, "%s: %s %s, so its schema allows any value; %s", s.path, p.nameOf(t), cause, fix)
}

// warnOfUnnaturalType warns, once for the package, of a type that types=natural would
// encode in a better way. It reports whether t is such a type.
func (p *parser) warnOfUnnaturalType(t *model.Type, s site) bool {
	named, ok := p.facts[t].typ.(*types.Named)
	if !ok || p.facts[t].mapped {
		return false
	}
	if row := rowOf(named); row == nil || row.when != naturalOrWarn {
		return false
	}
	const fix = "add //mcp:package types=natural above the package clause, or types=json to keep it as it is"
	if p.typesKey() == "" && p.isNew(site{}, fix) {
		p.diags.Warnf(s.pos, "%s: %s is encoded as encoding/json does it, as %s, which is rarely what a model expects; %s",
			s.path, p.nameOf(t), kindName(t), fix)
	}
	return true
}
