package parse

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/parse/load"
)

// Under types=natural, the types that protoc-gen-go writes follow protobuf's
// JSON mapping. All that this needs is read from their Go source, so the
// generator neither imports protobuf nor runs the user's code.

const (
	protobufPath  = "google.golang.org/protobuf"
	wellKnownPath = protobufPath + "/types/known/"
)

// protobufRow stands in the table of known types for every message and enum.
var protobufRow = knownType{when: naturalOrWarn, form: protobufForm}

// isProtobuf reports whether t is a message or an enum that protoc-gen-go wrote.
func isProtobuf(t *types.Named) bool {
	returns := func(method, result string) bool {
		obj, index, _ := types.LookupFieldOrMethod(t, true, nil, method)
		f, ok := obj.(*types.Func)
		return ok && len(index) == 1 && f.Signature().Results().Len() == 1 &&
			isNamed(f.Signature().Results().At(0).Type(), protobufPath+"/reflect/protoreflect", result)
	}
	if body, ok := t.Underlying().(*types.Struct); ok {
		return body.NumFields() > 0 && body.Field(0).Name() == "state" && returns("ProtoReflect", "Message")
	}
	return t.Underlying() == types.Typ[types.Int32] && returns("Descriptor", "EnumDescriptor")
}

// protoLeaf is a value that its own pair of functions in package wire reads and writes.
type protoLeaf struct {
	codec, schema string
	hint          string // follows the comment of a field that has the type
	parts         string // see model.WellKnown; separated by spaces
}

const protoFieldPath = `[A-Za-z][A-Za-z0-9]*(\\.[A-Za-z][A-Za-z0-9]*)*`

var (
	protoInt64   = protoLeaf{codec: "ProtoInt", schema: `{"type":"string","pattern":"^-?(0|[1-9][0-9]*)$"}`}
	protoUint64  = protoLeaf{codec: "ProtoInt", schema: `{"type":"string","pattern":"^(0|[1-9][0-9]*)$"}`}
	protoBoolKey = protoLeaf{codec: "ProtoBoolKey", schema: `{"type":"string","enum":["true","false"]}`}

	// wellKnownLeaves are keyed by what follows wellKnownPath.
	wellKnownLeaves = map[string]protoLeaf{
		"timestamppb.Timestamp": {codec: "ProtoTimestamp", parts: "Seconds Nanos",
			schema: `{"type":"string","format":"date-time"}`},
		"durationpb.Duration": {codec: "ProtoDuration", parts: "Seconds Nanos",
			schema: `{"type":"string","pattern":"^-?[0-9]+(\\.[0-9]{1,9})?s$"}`,
			hint:   `A number of seconds, such as "1.5s".`},
		"fieldmaskpb.FieldMask": {codec: "ProtoFieldMask", parts: "Paths",
			schema: `{"type":"string","pattern":"^(` + protoFieldPath + `(,` + protoFieldPath + `)*)?$"}`,
			hint:   `Field names separated by commas, such as "title,author.displayName".`},
		"anypb.Any": {codec: "ProtoAny", schema: `{"type":"object"}`,
			hint: `The fields of any message, with its type in "@type", such as "type.googleapis.com/package.Message".`},
		"structpb.NullValue": {codec: "ProtoNull", schema: `{"type":"null"}`},
		"structpb.Value":     {schema: `{}`},
	}

	// valueCases gives the kind of JSON for each member of the oneof in google.protobuf.Value.
	valueCases = map[string]string{
		"nullValue": "null", "numberValue": "number", "stringValue": "string",
		"boolValue": "boolean", "structValue": "object", "listValue": "array",
	}
)

// protoFloatResult is the schema of a float in results. No model needs to send these strings, so arguments do not list them.
const protoFloatResult = `{"type":["number","string"],"pattern":"^(NaN|-?Infinity)$"}`

func (l protoLeaf) fill(node *model.Type) {
	node.Kind, node.Decoder, node.Encoder = model.Proto, l.codec, l.codec
	node.Keywords = model.Keywords{JSON: jsontree.MustParse(l.schema), Description: l.hint}
	if l.parts != "" {
		node.WellKnown = &model.WellKnown{Parts: strings.Fields(l.parts)}
	}
}

// fillProtobuf fills the node of a message or an enum.
func (p *parser) fillProtobuf(node *model.Type, t *types.Named) {
	name := strings.TrimPrefix(t.Obj().Pkg().Path(), wellKnownPath) + "." + t.Obj().Name()
	if leaf, ok := wellKnownLeaves[name]; ok {
		leaf.fill(node)
	}
	body, isMessage := t.Underlying().(*types.Struct)
	switch {
	case name == "anypb.Any":
		node.WellKnown = &model.WellKnown{Registry: true}
	case name == "structpb.Value":
		p.fillProtoValue(node, t)
	case node.Kind == model.Proto:
	case name == "structpb.Struct" || name == "structpb.ListValue" || strings.HasPrefix(name, "wrapperspb."):
		for field := range body.Fields() {
			if field.Exported() { // which is true of only one
				node.Kind, node.Conversion = model.Mapped, &model.Conversion{Field: field.Name()}
				node.Elem = p.resolveProto(field.Type())
			}
		}
	case name == "emptypb.Empty": // whose comment is about writing .proto files
		p.fillMessage(node, t)
	case isMessage:
		p.fillMessage(node, t)
		p.annotateProto(node, t)
	default:
		p.fillProtoEnum(node, t)
		p.annotateProto(node, t)
	}
}

func (p *parser) annotateProto(node *model.Type, t *types.Named) {
	n := *p.noteOf(t.Obj())
	n.text, node.Keywords.Deprecated = protoComment(&n)
	node.Pos, p.facts[node].declaration = p.position(t.Obj()), n.declaration
	p.annotate(node, t.Obj(), &n)
}

// fillProtoValue fills the node of google.protobuf.Value.
func (p *parser) fillProtoValue(node *model.Type, t *types.Named) {
	known := &model.WellKnown{}
	node.WellKnown = known
	p.pending = append(p.pending, func() {
		for _, slot := range p.protoSlots(t) {
			slot.field.Name, slot.field.Type = valueCases[slot.field.Name], p.resolveProto(slot.typ)
			if slot.field.Name == "number" {
				slot.field.Type = p.resolve(slot.typ) // "NaN" would be read back as a string
			}
			known.Cases = append(known.Cases, slot.field)
		}
	})
}

func (p *parser) fillProtoEnum(node *model.Type, t *types.Named) {
	names := p.protoEnumNames(t)
	node.Kind, node.Bits, node.Enum = model.Int, 32, &model.Enum{ByName: true, Protobuf: true}
	for _, value := range p.enumValues(t, false) {
		if name, ok := names[value.Literal]; ok {
			value.Wire = jsontree.NewString(name)
			value.Doc = strings.TrimSpace(deprecationNotice.ReplaceAllString(value.Doc, "Deprecated."))
			node.Enum.Values = append(node.Enum.Values, value)
		}
	}
	if len(node.Enum.Values) == 0 {
		p.refuse(node, "is a protobuf enum whose names cannot be found; generate it again with protoc-gen-go")
	}
}

// protoEnumNames returns the names of an enum's values by their numbers. They
// come from its map, such as Status_name, since a constant's name may be shortened.
func (p *parser) protoEnumNames(t *types.Named) map[string]string {
	names := map[string]string{}
	table := p.sourceScope(t).Lookup(t.Obj().Name() + "_name")
	if table == nil || p.noteOf(table).node() == nil {
		return names
	}
	for n := range ast.Preorder(p.noteOf(table).node()) {
		if entry, ok := n.(*ast.KeyValueExpr); ok {
			names[types.ExprString(entry.Key)], _ = strconv.Unquote(types.ExprString(entry.Value))
		}
	}
	return names
}

// sourceScope returns the declarations of t's package, including those that export data lacks.
func (p *parser) sourceScope(t *types.Named) *types.Scope {
	return p.program.Package(t.Obj()).Source().Types.Scope()
}

// resolveProto is resolve for a type inside a message, where some of Go's own types are encoded in another way.
func (p *parser) resolveProto(t types.Type) *model.Type {
	t = types.Unalias(t)
	if node, ok := p.protoNodes.At(t).(*model.Type); ok {
		return node
	}
	node := p.newNode(t)
	switch t := t.(type) {
	case *types.Pointer:
		node.Kind, node.Elem, node.NilIsEmpty = model.Pointer, p.resolveProto(t.Elem()), true
	case *types.Map:
		node.Kind, node.Key, node.Elem = model.Map, p.resolve(t.Key()), p.resolveProto(t.Elem())
		if node.Key.Kind == model.Bool {
			node.Key = p.newNode(t.Key())
			protoBoolKey.fill(node.Key)
		}
	case *types.Slice:
		node.Kind, node.Elem = model.Slice, p.resolveProto(t.Elem())
		if p.isPlainByte(node.Elem) {
			node.Kind, node.Elem, node.Decoder = model.Bytes, nil, "ProtoBytes"
		}
	default:
		switch t {
		case types.Typ[types.Int64]:
			protoInt64.fill(node)
		case types.Typ[types.Uint64]:
			protoUint64.fill(node)
		case types.Typ[types.Float32], types.Typ[types.Float64]:
			p.fillUnderlying(node, t, &note{})
			node.Decoder, node.Encoder, node.ResultJSON = "ProtoFloat", "ProtoFloat", jsontree.MustParse(protoFloatResult)
		default:
			return p.resolve(t)
		}
	}
	p.protoNodes.Set(t, node)
	return node
}

// inMessage reports whether s is a field of a protobuf message.
func (s site) inMessage() bool { return s.holder != nil && isProtobuf(s.holder) }

// onlyDescribesMessages reports whether a file is protoc-gen-go's, with no directive but //mcp:schema.
// Those come from the .proto file. They are read where a tool reaches the message,
// since their meaning depends on the types= of that tool's package.
func (p *parser) onlyDescribesMessages(file *load.File) bool {
	isHeader := func(group *ast.CommentGroup) bool {
		return strings.HasPrefix(group.Text(), "Code generated by protoc-gen-go. ")
	}
	isOther := func(d *directive.Directive) bool { return d.Name != directive.Schema }
	return slices.ContainsFunc(file.Preamble(), isHeader) &&
		!slices.ContainsFunc(p.directiveLines(file.Syntax.Comments...), isOther)
}
