package parse

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/parse/load"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// fieldFacts is what the parser knows about a field that the model does not record.
type fieldFacts struct {
	goName      string
	declaration *load.Declaration
	embeddedIn  []*types.Var // the embedded fields that it is promoted through
	header      *directive.Arg
	optional    bool               // by its tag, or by //mcp:schema optional
	problems    [output + 1]string // why it cannot be read, or written
	absent      [output + 1]bool   // left out of arguments by readOnly, or of results by writeOnly
	stated      bool               // a directive or an invopop tag says whether it is required
	trim        bool               // marked as the list that a budget shortens
	invopop     bool               // its tags are read as invopop's
	validation  *validation        // nil unless its struct's validator tags are read
	// ignoredRules is true if it has validator tags, and no structtags= says what to do with them.
	ignoredRules bool
}

func (p *parser) fillStruct(node *model.Type, t types.Type, body *types.Struct, n *note) {
	node.Kind, node.Body, node.Go = model.Struct, &model.Body{}, p.shaped(t)
	var declarer types.Object
	if named, ok := t.(*types.Named); ok {
		declarer = named.Obj()
		if isOpaqueCopy(named, body) {
			p.refuse(node, "has only unexported fields, and not the methods of the type that it is defined from, "+
				"so it would be encoded as {}; embed or alias that type, or add marshal methods")
			return
		}
		if isNullableCopy(body) {
			p.refuse(node, "is defined from runtime.Nullable, "+
				"so it would be encoded as an object of that struct's fields; make it an alias, with =")
			return
		}
	} else if body.NumFields() > 0 {
		declarer = body.Field(0)
		node.Pos = p.position(declarer)
	}
	tuple := n.directives.Get(directive.Tuple)
	switch {
	case tuple != nil:
		node.Kind = model.Tuple
	case declarer != nil:
		node.Keywords.Closed = closesStructs(p.defaultsOf(declarer))
	default: // struct{}, which belongs to no package
		node.Keywords.Closed = closesStructs(p.defaults())
	}
	g := node.Go
	p.pending = append(p.pending, func() {
		l := p.layoutOf(t, body, p.namingOf(t))
		for _, s := range l.slots {
			node.Body.Fields = append(node.Body.Fields, p.readField(t, s))
		}
		p.readEmbedded(node, t, g, l.embedded)
		p.readExtra(node, t, l.extra)
		if tuple != nil {
			p.arrangeTuple(node, tuple)
		}
		p.readAccess(node, l.slots)
		p.readValidatorTags(node, l.slots)
	})
}

// closesStructs reports whether a //mcp:package closes every struct. Under closed=root, closeArguments does the work.
func closesStructs(defaults *directive.Directive) bool {
	return defaults.Get("closed").On() && defaults.Get("closed").Text() != "root"
}

// isOpaqueCopy reports whether t is defined from another package's struct that has no exported field.
func isOpaqueCopy(t *types.Named, body *types.Struct) bool {
	for field := range body.Fields() {
		if field.Exported() || field.Embedded() || field.Pkg().Path() == t.Obj().Pkg().Path() {
			return false
		}
	}
	return body.NumFields() > 0
}

// isNullableCopy reports whether body has exactly the fields that runtime.Nullable declares.
func isNullableCopy(body *types.Struct) bool {
	if body.NumFields() == 0 || body.Field(0).Pkg().Path() != runtimePath {
		return false
	}
	var names []string
	for field := range body.Fields() {
		names = append(names, field.Name())
	}
	return slices.Equal(names, []string{"Value", "Present", "Null"})
}

func (p *parser) readEmbedded(node *model.Type, t types.Type, g *model.GoType, embedded []*slot) {
	for _, s := range embedded {
		p.refuseEmbeddedMessage(node.Body, s.field())
		if inner := p.shaped(indirect(s.field().Type())); inner.Shape != nil {
			g.Embeds = append(g.Embeds, inner)
		}
	}
	embedded = slices.Clone(embedded)
	sorted.InPlace(embedded, func(a, b *slot) int { return len(b.path) - len(a.path) })
	for _, s := range embedded {
		if !declaresValidate(indirect(s.field().Type())) {
			continue
		}
		method, _, _ := types.LookupFieldOrMethod(s.field().Type(), true, nil, validate)
		if steps, blocker := p.stepsTo(t, s, method); blocker == nil {
			node.Body.Embedded = append(node.Body.Embedded, steps)
		} else {
			p.unusable[node.Body] = fmt.Sprintf("embeds %s, whose Validate method generated code cannot call; "+
				"export the embedded type, or use a struct of your own", blocker.Name())
		}
	}
}

// stepsTo returns the selectors that lead from t to a slot, or to a method of
// it. If generated code cannot name an embedded struct on the way, that step is
// skipped when promotion reaches the same field. Otherwise it is returned as the blocker.
func (p *parser) stepsTo(t types.Type, s *slot, method types.Object) (steps []model.Step, blocker types.Object) {
	targets := make([]types.Object, len(s.path), len(s.path)+1)
	for i, v := range s.path {
		targets[i] = v
	}
	if method != nil {
		targets = append(targets, method)
	}
	holder, start := t, 0
	for i, target := range targets {
		_, pointer := types.Unalias(target.Type()).(*types.Pointer)
		last := i == len(targets)-1
		if !p.canSelect(target) {
			if pointer || last {
				return nil, target
			}
			continue
		}
		if i > start {
			found, index, _ := types.LookupFieldOrMethod(holder, true, p.source.Types, target.Name())
			if found == nil || len(index) != i-start+1 || !slices.Equal(index[:i-start], s.index[start:i]) {
				return nil, targets[start]
			}
		}
		if target != method {
			steps = append(steps, model.Step{Name: target.Name(), Pointer: pointer && (!last || method != nil)})
		}
		holder, start = target.Type(), i+1
	}
	return steps, nil
}

func (p *parser) readField(t types.Type, s *slot) *model.Field {
	v := s.field()
	n := p.noteOf(v)
	n.read = true
	field := &model.Field{Name: s.name, Pos: p.position(v)}
	known := &fieldFacts{goName: s.goName(), declaration: n.declaration, embeddedIn: s.path[:len(s.path)-1]}
	p.fields[field] = known

	tags := p.readTags(v, s.tag, field.Pos)
	e := p.editField(p.resolve(v.Type()), v.Name())
	e.describe(n.describe(v.Name()))
	e.describe(tags.description) // it was written for the model, so it outranks the comment
	e.applyTags(tags)
	e.apply(n.directives)
	if s.has("string") && quotable(e.root) {
		field.Quoted = true
		e.quote()
	}
	schema := n.directives.Get(directive.Schema)
	p.settleRequired(field, s, e, schema, tags)
	field.Type = e.finish()
	p.readHeader(field, schema.Get("header"))
	p.readTrim(field, schema.Get("trim"))

	var blocker types.Object
	field.Path, blocker = p.stepsTo(t, s, nil)
	if blocker != nil {
		problem := fmt.Sprintf("lies behind the unexported field %s of package %s, which generated code cannot use; "+
			"export that type, or use a struct of your own", blocker.Name(), blocker.Pkg().Name())
		known.problems = [...]string{input: problem, output: problem}
	}
	return field
}

// quotable reports whether encoding/json honours ",string" on a field of type t.
func quotable(t *model.Type) bool {
	if t.Kind == model.Pointer && t.Go.Kind == model.GoPointer {
		t = t.Elem
	}
	return t.Kind == model.Bool || t.Kind == model.String || isNumber(t) && t.Kind != model.BigInt
}

func (p *parser) settleRequired(field *model.Field, s *slot, e *edit, schema *directive.Directive, tags fieldTags) {
	required, optional := schema.Get("required"), schema.Get("optional")
	omitted := s.has("omitempty") || s.has("omitzero")
	behindPointer := slices.ContainsFunc(s.path[:len(s.path)-1], func(v *types.Var) bool {
		return indirect(v.Type()) != v.Type()
	})
	hasDefault := e.root.Held().Keywords.Default != nil
	p.fields[field].stated = required != nil || optional != nil || tags.required
	p.fields[field].invopop = tags.invopop

	switch {
	case required.On() && optional.On():
		p.diags.Errorf(optional.Pos, "a field cannot be both required and optional; remove one")
	case required.On() || optional != nil && !optional.On():
		field.Required = true
		if hasDefault && schema.Get("default") == nil {
			e.at(0).Keywords.Default = nil // the default came from the type
		}
	case optional.On() || required != nil:
		p.fields[field].optional = true
	case tags.required:
		field.Required = true
	case s.field().IsField() && p.setting(s.field(), "required").Text() == "tag":
	case tags.invopop:
		field.Required = !omitted && !behindPointer && e.root.Kind != model.Nullable
	default:
		field.Required = !omitted && !behindPointer && !canBeAbsent(e.root) && !hasDefault
	}
	if !field.Required {
		p.fields[field].optional = p.fields[field].optional || omitted
		p.settleOmit(field, s, e.root)
	}
}

// arrangeTuple turns the fields of a struct into positions.
func (p *parser) arrangeTuple(node *model.Type, d *directive.Directive) {
	fields := node.Body.Fields
	if len(fields) == 0 {
		p.diags.Errorf(d.Pos, "the tuple %s has no positions; give it exported fields", p.nameOf(node))
		return
	}
	if rest := d.Get("rest"); rest.On() {
		last := fields[len(fields)-1]
		if kind := last.Type.Kind; kind != model.Slice && kind != model.Invalid {
			p.diags.Errorf(rest.Pos, "rest needs a slice as the last field, and %s is %s; add one",
				p.fields[last].goName, kindName(last.Type))
		}
		node.Body.Rest, last.Required, last.Omit = last.Type.Kind == model.Slice, false, nil
		fields = fields[:len(fields)-1]
	}
	var firstOptional *model.Field
	for _, field := range fields {
		known := p.fields[field]
		if field.BehindPointer() {
			p.diags.Errorf(field.Pos, "%s lies behind an embedded pointer, which would leave a gap in the tuple; "+
				"embed the struct itself", known.goName)
		}
		field.Required = !known.optional
		switch {
		case field.Required && firstOptional != nil:
			p.diags.Errorf(field.Pos, "%s is required, but follows the optional position %s; "+
				"only the last positions of a tuple can be left out",
				known.goName, p.fields[firstOptional].goName)
		case firstOptional == nil && !field.Required:
			firstOptional = field
		}
	}
}
