package parse

import (
	"cmp"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// protoSlot is a field of a message, as its Go declarations show it.
type protoSlot struct {
	field *model.Field // without its Type
	typ   types.Type   // nil if the field's getter is missing
	v     *types.Var   // has the field's comment
	oneof *types.Var   // the interface field of the oneof that the field is in, or nil
}

func (p *parser) fillMessage(node *model.Type, t *types.Named) {
	node.Kind, node.Body = model.Struct, &model.Body{Message: true}
	node.Keywords.Closed = closesStructs(p.defaults())
	body := node.Body
	p.pending = append(p.pending, func() {
		slots := p.protoSlots(t)
		for _, slot := range slots {
			if slot.typ == nil {
				p.unusable[body] = "is a protobuf message that lacks the methods for its field " + slot.field.Name +
					"; generate it again with protoc-gen-go"
				return
			}
			p.readProtoField(body, slot, describeOneof(slot, slots))
		}
	})
}

// protoSlots returns the fields of a message in the order of the .proto file, with each member of a oneof as a field.
func (p *parser) protoSlots(t *types.Named) []*protoSlot {
	body := t.Underlying().(*types.Struct)
	var slots []*protoSlot
	for i := range body.NumFields() {
		v, tag := body.Field(i), reflect.StructTag(body.Tag(i))
		if tag.Get("protobuf") != "" {
			slots = append(slots, newProtoSlot(v, tag))
		}
		if name := tag.Get("protobuf_oneof"); name != "" {
			slots = append(slots, p.oneofSlots(t, v, name)...)
		}
	}
	// The hybrid API has exported fields too, but a build tag removes them.
	if api := reflect.StructTag(body.Tag(0)).Get("protogen"); api != "" && !strings.HasPrefix(api, "open") {
		p.useAccessors(t, slots)
	}
	return slots
}

// newProtoSlot reads a tag such as `protobuf:"bytes,1,opt,name=order_id,json=orderId,proto3"`.
func newProtoSlot(v *types.Var, tag reflect.StructTag) *protoSlot {
	text, _, _ := strings.Cut(tag.Get("protobuf"), ",def=")
	options := map[string]string{}
	for option := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(option, "=")
		options[key] = value
	}
	has := func(key string) bool {
		_, ok := options[key]
		return ok
	}
	access := &model.ProtoField{}
	if has("json") {
		access.Alias = options["name"]
	}
	switch v.Type().(type) {
	case *types.Pointer:
		access.Unset = model.ZeroNil
	case *types.Slice, *types.Map:
		access.Unset = model.ZeroLen
		// Empty bytes count as set if the field tracks presence. proto3's "optional" is tagged as a oneof.
		if !has("rep") && (!has("proto3") || has("oneof")) {
			access.Unset = model.ZeroNil
		}
	}
	name := cmp.Or(options["json"], options["name"])
	field := &model.Field{Name: name, Path: []model.Step{{Name: v.Name()}}, Required: has("req"), Proto: access}
	return &protoSlot{field: field, typ: v.Type(), v: v}
}

// oneofSlots returns the members of a oneof. Each is the only field of a wrapper type that implements the oneof's interface.
func (p *parser) oneofSlots(t *types.Named, oneof *types.Var, name string) []*protoSlot {
	marker, ok := oneof.Type().(*types.Named)
	if !ok {
		return nil
	}
	var slots []*protoSlot
	for _, wrapper := range p.oneofWrappers(t)[marker.Obj().Name()] {
		body := wrapper.Type().Underlying().(*types.Struct)
		slot := newProtoSlot(body.Field(0), reflect.StructTag(body.Tag(0)))
		// The wrapper comes from the package's source, so its types are not those that this package sees.
		_, slot.typ = protoGetter(t, slot.v.Name())
		slot.oneof, slot.field.Proto.Oneof, slot.field.Proto.Wrapper = oneof, name, p.namedGoType(wrapper, nil)
		slot.field.Path = slices.Insert(slot.field.Path, 0, model.Step{Name: oneof.Name()})
		slots = append(slots, slot)
	}
	return slots
}

// oneofWrappers returns the wrapper types in t's package, by the name of their interface, which is also its only method.
func (p *parser) oneofWrappers(t *types.Named) map[string][]*types.TypeName {
	scope := p.sourceScope(t)
	if p.wrappers[scope] == nil {
		byMarker := map[string][]*types.TypeName{}
		for _, obj := range inSourceOrder[*types.TypeName](p, scope) {
			named, isNamed := obj.Type().(*types.Named)
			if body, ok := obj.Type().Underlying().(*types.Struct); ok && isNamed && body.NumFields() == 1 {
				for method := range named.Methods() {
					byMarker[method.Name()] = append(byMarker[method.Name()], obj)
				}
			}
		}
		p.wrappers[scope] = byMarker
	}
	return p.wrappers[scope]
}

// useAccessors makes the slots use the methods of the opaque API. The message's
// builder has the same fields in the same order, with their names and comments.
func (p *parser) useAccessors(t *types.Named, slots []*protoSlot) {
	var fields []*types.Var
	if builder := p.sourceScope(t).Lookup(t.Obj().Name() + "_builder"); builder != nil {
		if body, ok := builder.Type().Underlying().(*types.Struct); ok {
			fields = slices.DeleteFunc(slices.Collect(body.Fields()), func(v *types.Var) bool { return !v.Exported() })
		}
	}
	for i, slot := range slots {
		if len(fields) != len(slots) {
			slot.typ = nil
			continue
		}
		name, access := fields[i].Name(), slot.field.Proto
		access.Get, slot.typ = protoGetter(t, name)
		access.Set, access.Has = protoMethod(t, "Set", name), protoMethod(t, "Has", name)
		access.Wrapper, slot.field.Path, access.Unset = nil, nil, model.ZeroCompare
		switch slot.typ.(type) {
		case *types.Slice, *types.Map:
			access.Unset = model.ZeroLen
		}
		if slot.oneof == nil && p.noteOf(slot.v).text == "" {
			slot.v = fields[i]
		}
	}
}

// protoMethod returns the name of a field's method such as SetTitle, or "" if it has none.
// protoc-gen-go writes Set_Title instead if the message also has a field SetTitle.
func protoMethod(t *types.Named, verb, field string) string {
	for _, name := range []string{verb + "_" + field, verb + field} {
		if obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name); obj != nil {
			if _, isMethod := obj.(*types.Func); isMethod {
				return name
			}
		}
	}
	return ""
}

// protoGetter returns the name of a field's getter and the type that it returns, which is nil if there is none.
func protoGetter(t *types.Named, field string) (string, types.Type) {
	name := protoMethod(t, "Get", field)
	obj, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	if getter, ok := obj.(*types.Func); ok && getter.Signature().Results().Len() == 1 {
		return name, getter.Signature().Results().At(0).Type()
	}
	return "", nil
}

// readProtoField completes a slot's field, and adds it to body. rule is what its description must say about its oneof.
func (p *parser) readProtoField(body *model.Body, slot *protoSlot, rule string) {
	field, n := slot.field, p.noteOf(slot.v)
	n.read = true
	known := &fieldFacts{goName: slot.v.Name(), declaration: n.declaration}
	field.Pos, p.fields[field] = p.position(slot.v), known

	e := p.editField(p.resolveProto(slot.typ), slot.v.Name())
	comment, deprecated := protoComment(n)
	if comment == "" && slot.oneof != nil {
		comment, _ = protoComment(p.noteOf(slot.oneof))
	}
	if held := e.root.Held(); comment != "" || rule != "" {
		inherited := held.Keywords.Description
		if comment != "" && held.Kind != model.Proto { // whose description says how to write the value
			inherited = ""
		}
		paragraphs := []string{comment, inherited, rule}
		e.describe(strings.Join(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), "\n\n"))
	}
	if deprecated {
		e.at(0).Keywords.Deprecated = true
	}
	e.apply(n.directives)
	for _, t := range e.owned {
		if t.Kind == model.Float && t.Keywords.Constrains() { // "NaN" must not get past a minimum
			t.Decoder, t.Encoder, t.ResultJSON = "", "", nil
		}
	}
	field.Type = e.finish()

	schema := n.directives.Get(directive.Schema)
	p.readHeader(field, schema.Get("header"))
	if required := schema.Get("required"); required.On() && slot.oneof != nil {
		p.diags.Errorf(required.Pos, "%s is a member of a oneof, so it cannot be required; remove required", field.Name)
	}
	field.Required = field.Required || schema.Get("required").On()
	field.Omit = []model.ZeroTest{{How: field.Proto.Unset}}
	for dir, key := range accessKeys {
		if schema.Get(key).On() {
			known.absent[dir], p.sided = true, append(p.sided, body)
		}
	}
	body.Fields = append(body.Fields, field)
}

// describeOneof says in words that a field excludes the other members of its
// oneof. The schema does not, since many hosts refuse oneOf and not at the root.
func describeOneof(slot *protoSlot, all []*protoSlot) string {
	// Every member repeats the sentence, so a long list would fill the schema.
	const mostListed = 6
	var names []string
	for _, other := range all {
		if slot.oneof != nil && other.oneof == slot.oneof {
			names = append(names, other.field.Name)
		}
	}
	switch last := len(names) - 1; {
	case len(names) < 2:
		return ""
	case len(names) > mostListed:
		return `At most one field of the group "` + slot.field.Proto.Oneof + `" may be set.`
	default:
		return "At most one of " + strings.Join(names[:last], ", ") + " and " + names[last] + " may be set."
	}
}

// These match what protoc-gen-go adds to the comments of a .proto file.
var (
	deprecationNotice = regexp.MustCompile(`Deprecated: (Marked as deprecated in \S+|The entire proto file .*|Do not use\.)`)
	oneofNotice       = regexp.MustCompile(`-- end of \w+|(?s:Types that are (valid to be assigned|assignable) to.*)`)
)

// protoComment returns the comment that a declaration has in the .proto file, and whether it is deprecated there.
func protoComment(n *note) (text string, deprecated bool) {
	if n.declaration == nil {
		return "", false
	}
	clean := func(text string) string {
		return strings.TrimSpace(oneofNotice.ReplaceAllString(deprecationNotice.ReplaceAllString(text, ""), ""))
	}
	text = cmp.Or(clean(n.text), clean(directive.CommentText(n.declaration.Comment)))
	return text, deprecationNotice.MatchString(n.declaration.Doc.Text())
}

// refuseEmbeddedMessage keeps a struct from promoting a message's fields, which would then not follow protojson.
func (p *parser) refuseEmbeddedMessage(body *model.Body, embedded *types.Var) {
	named, ok := types.Unalias(indirect(embedded.Type())).(*types.Named)
	if ok && isProtobuf(named) && p.typesKey() == "natural" {
		p.unusable[body] = "embeds the protobuf message " + p.typeName(named) + ", whose fields cannot be promoted; " +
			"give that field a name, or a json tag with one"
	}
}
