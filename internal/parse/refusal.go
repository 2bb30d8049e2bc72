package parse

import (
	"fmt"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/sorted"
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

// refusal is an error or a warning about a type. It is held back until all
// handlers have been read, because its text depends on which of them reach the type.
type refusal struct {
	site    site // the first one
	dirs    [output + 1]bool
	culprit *types.Named // may be nil
	cause   string
	warning bool
	// fix is "" if the fix is to map the culprit, by the remedy.
	fix    string
	remedy remedy
}

// refuseAt records an error. Its text is "cause; fix", and follows the path of s.
// If the user cannot edit the place that the fix is for, the fix becomes a
// mapping: of t, which may be nil, or else of the struct that has the field.
func (p *parser) refuseAt(s site, dir direction, t types.Type, text string) {
	cause, fix := text, leaveOut
	if end := strings.LastIndex(text, "; "); end >= 0 {
		cause, fix = text[:end], text[end+len("; "):]
	}
	if fix == leaveOut && s.param {
		fix = "use another type, or put the directive on a function that wraps this one"
	}
	named := p.mappable(t)
	if named != nil && p.userMapping(named.Obj()).converts() {
		named = nil // it has its functions already, so they are not the fix
	}
	ownType := named != nil && p.editable(p.program.Declaration(named.Obj()))
	switch {
	case named != nil && (s.foreign || !ownType):
		p.askForMapping(dir, refusal{site: s, culprit: named, cause: cause})
	case s.foreign && s.holder != nil:
		p.askForMapping(dir, refusal{site: s, culprit: s.holder, cause: cause})
	case p.isNew(s, text):
		r := &refusal{site: s, culprit: s.holder, cause: cause, fix: fix}
		r.dirs[dir] = true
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

// askForMapping records a problem that a mapping of its culprit would mend. A
// type can have only one mapping, so all its problems become one message.
func (p *parser) askForMapping(dir direction, r refusal) {
	i := slices.IndexFunc(p.refusals, func(earlier *refusal) bool {
		return earlier.fix == "" && earlier.culprit.Obj() == r.culprit.Obj()
	})
	r.dirs[dir] = true
	if i < 0 {
		p.refusals = append(p.refusals, &r)
		return
	}
	merged := p.refusals[i]
	if merged.remedy == needsFunction || r.remedy == needsFunction {
		merged.remedy, r.remedy = needsFunction, needsFunction
	}
	switch {
	case merged.warning == r.warning:
		merged.dirs[dir] = true
	case merged.warning:
		*merged = r
	}
}

// reportRefusals turns the refusals into diagnostics. An error that several handlers run into names them all.
func (p *parser) reportRefusals() {
	if len(p.refusals) == 0 {
		return
	}
	usages := p.usages()
	for _, r := range p.refusals {
		use := &usage{}
		if r.culprit != nil && usages[r.culprit.Obj()] != nil {
			use = usages[r.culprit.Obj()]
		}
		text, fix := r.site.path.String()+r.cause, r.fix
		if fix == "" {
			fix = p.adviseMapping(r, use)
		}
		if r.warning {
			p.diags.Warnf(r.site.pos, "%s; %s", text, fix)
			continue
		}
		var blocked []string
		for dir, names := range use.names {
			if r.dirs[dir] {
				blocked = append(blocked, names...)
			}
		}
		blocked = sorted.Distinct(blocked)
		if len(blocked) > 1 {
			text += " (reached by " + strings.Join(blocked, ", ") + ")"
		}
		p.diags.Errorf(r.site.pos, "%s; %s", text, fix)
	}
}

// adviseMapping returns a fix that ends with the text to paste. It covers every direction in use.
func (p *parser) adviseMapping(r *refusal, use *usage) string {
	obj := r.culprit.Obj()
	where := "add this line above the package clause"
	paste := []string{directive.Prefix + directive.Type, p.mappingName(obj)}
	var existing *directive.Directive
	if m := p.userMapping(obj); m != nil {
		existing, paste, where = m.Directive, nil, "add this to the line at "+m.Pos.Brief()
		if m.Get("json") != nil {
			where = "put this in place of json= at " + m.Pos.Brief()
		}
	}
	if r.remedy == needsSchema {
		schema := "{}"
		if use.asArguments {
			schema = `{"type":"object"}`
		}
		return fmt.Sprintf("%s, with the type's schema in place of %s: %s", where, schema,
			strings.Join(append(paste, "json="+schema), " "))
	}
	var functions []string
	for dir, key := range [...]string{input: "decode", output: "encode"} {
		if (r.dirs[dir] || use.names[dir] != nil) && existing.Get(key) == nil {
			name := key + directive.Capitalize(obj.Name())
			functions, paste = append(functions, p.converterExample(key, name, r.culprit)), append(paste, key+"="+name)
		}
	}
	return fmt.Sprintf("write %s%s, and %s: %s", strings.Join(functions, " and "), anyOtherType, where, strings.Join(paste, " "))
}

// usage says how the package's handlers use a named type.
type usage struct {
	names       [output + 1][]string // of the tools, prompts and resources that reach it
	asArguments bool                 // it is all of some handler's arguments
}

func (p *parser) usages() map[*types.TypeName]*usage {
	usages := map[*types.TypeName]*usage{}
	add := func(name string, h *model.Handler) {
		for dir, root := range [...]*model.Type{input: h.Args, output: h.Value} {
			for t := range reachable(root) {
				named, ok := p.facts[t].typ.(*types.Named)
				if !ok {
					continue
				}
				if usages[named.Obj()] == nil {
					usages[named.Obj()] = &usage{}
				}
				use := usages[named.Obj()]
				use.names[dir], use.asArguments = append(use.names[dir], name), use.asArguments || t == h.Args
			}
		}
	}
	for _, router := range p.out.Routers {
		for _, tool := range router.Tools {
			add(tool.Name, &tool.Handler)
		}
		for _, prompt := range router.Prompts {
			add(prompt.Name, &prompt.Handler)
		}
		for _, resource := range router.Resources {
			add(resource.Name, &resource.Handler)
		}
	}
	return usages
}

// reachable returns root, unless it is nil, and every type inside it.
func reachable(root *model.Type) map[*model.Type]bool {
	seen := map[*model.Type]bool{}
	for queue := []*model.Type{root}; len(queue) > 0; queue = queue[1:] {
		if t := queue[0]; t != nil && !seen[t] {
			seen[t], queue = true, append(queue, t.Children()...)
		}
	}
	return seen
}

// warnOfUnknownShape warns, once for each type, of a result whose schema is {} because nothing better is known.
func (p *parser) warnOfUnknownShape(t *model.Type, s site) {
	known := p.facts[t]
	cause, remedy := "writes its own JSON", needsSchema
	switch {
	case t.Keywords.JSON != nil, s.inMessage(): // for a message, types=natural is the better advice
		return
	case t.Kind == model.Any && isError(known.typ):
		cause, remedy = "is an interface whose values are mostly written as {}", needsFunction
	case t.Kind == model.Any && known.needs[input].cause != "":
		cause = "is an interface that is not marked //mcp:union"
	case t.Kind != model.Custom:
		return
	}
	cause = ": " + p.nameOf(t) + " " + cause + ", so its schema allows any value"
	if named, ok := known.typ.(*types.Named); ok {
		p.askForMapping(output, refusal{site: s, culprit: named, cause: cause, warning: true, remedy: remedy})
	} else if !s.foreign {
		p.diags.Warnf(s.pos, "%s%s; %s", s.path, cause, giveSchema)
	}
}

const giveSchema = "give the field its schema with //mcp:schema json="

// warnOfUnnaturalType warns, once for the package, of a type that types=natural would
// encode in a better way. It reports whether t is such a type.
func (p *parser) warnOfUnnaturalType(t *model.Type, s site) bool {
	named, ok := p.facts[t].typ.(*types.Named)
	if !ok || p.facts[t].mapped || t.ByName() {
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

// moveOutOfDependencies moves each diagnostic that is in another module, such as one
// about a struct tag there, to this package's clause. The message keeps the place.
func (p *parser) moveOutOfDependencies() {
	paths := map[string]string{}
	for _, pkg := range p.program.Packages() {
		if !p.inModule(pkg) {
			paths[pkg.Dir] = pkg.Path
		}
	}
	for i, d := range p.diags {
		if path := paths[filepath.Dir(d.File)]; path != "" {
			p.diags[i].Position, p.diags[i].Message = p.out.Pos, "in "+path+"/"+d.Brief()+": "+d.Message
		}
	}
}
