package emit

import (
	"math"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/schema"
)

// direction is one half of a codec. It is also the prefix of the function names in package wire.
type direction string

const (
	decoding direction = "Decode"
	encoding direction = "Encode"
)

type codecKey struct {
	direction direction
	t         *model.Type
}

func (g *generator) coder(dir direction) *jen.Statement {
	if dir == decoding {
		return g.local("d")
	}
	return g.local("e")
}

func (g *generator) coderParam(dir direction) *jen.Statement {
	return g.coder(dir).Op("*").Add(g.wire(string(dir) + "r"))
}

func (g *generator) codecSignature(dir direction, t *model.Type) *jen.Statement {
	return jen.Params(g.coderParam(dir), g.local("v").Op("*").Add(g.goType(t.Go))).Add(g.wire("Value"))
}

func (g *generator) leaf(dir direction, t *model.Type) *jen.Statement {
	own := t.Encoder
	if dir == decoding {
		own = t.Decoder
	}
	if own == "" {
		return g.wire(string(dir) + t.Kind.Info().Codec)
	}
	g.needsV2()
	return g.wire(string(dir) + own)
}

// isPlain reports whether one function of package wire is the whole codec of t.
func isPlain(dir direction, t *model.Type) bool {
	if t.Kind == model.Proto {
		return t.WellKnown == nil
	}
	return t.Kind.Info().Codec != "" && !t.Keywords.Constrains() && t.Values() == nil && !validates(dir, t)
}

func validates(dir direction, t *model.Type) bool {
	return dir == decoding && t.Validate && t.Kind != model.Union
}

// hasOwnCodec reports whether t gets a function, which all its uses then share.
func (g *generator) hasOwnCodec(dir direction, t *model.Type) bool {
	if t.Body != nil || g.inlining[codecKey{dir, t}] {
		return true
	}
	isNamed := t.Go.Kind == model.GoNamed && t.Go.Package != "" && !t.Go.Hidden && t.Kind != model.Nullable
	return isNamed && t.Origin == nil && !isPlain(dir, t)
}

func (g *generator) ownCodec(dir direction, t *model.Type) *jen.Statement {
	name, declared := g.codecs[codecKey{dir, t}]
	if !declared {
		name = g.global("mcp" + string(dir) + g.codecLabel(t))
		g.codecs[codecKey{dir, t}] = name
		g.declareIn(codecSection, name, func() {
			g.declare(jen.Func().Id(name).Add(g.codecSignature(dir, t)).Block(g.codecBody(dir, t)...))
			g.guard(t.Go)
		})
	}
	return jen.Id(name)
}

func (g *generator) codecBody(dir direction, t *model.Type) []jen.Code {
	v := pointerTo(g.local("v"))
	switch {
	case t.WellKnown != nil && t.WellKnown.Cases != nil:
		return g.protoCases(dir, t.WellKnown.Cases, v)
	case t.Body == nil:
		return []jen.Code{jen.Return(g.inline(dir, t, g.coder(dir), v))}
	case dir == decoding:
		return g.decodeBody(t, v)
	}
	return g.encodeBody(t, v)
}

// codecValue returns t's codec as a function value.
func (g *generator) codecValue(dir direction, t *model.Type) *jen.Statement {
	switch t = t.Shared(); {
	case g.hasOwnCodec(dir, t):
		return g.ownCodec(dir, t)
	case isPlain(dir, t):
		return g.leaf(dir, t)
	}
	return g.closure(dir, t, g.run(dir, t, g.coder(dir), pointerTo(g.local("v"))))
}

func (g *generator) closure(dir direction, t *model.Type, result jen.Code) *jen.Statement {
	return jen.Func().Add(g.codecSignature(dir, t)).Block(jen.Return(result))
}

func (g *generator) decode(t *model.Type, d *jen.Statement, at place) *jen.Statement {
	return g.run(decoding, t, d, at)
}

func (g *generator) encode(t *model.Type, e *jen.Statement, at place) *jen.Statement {
	return g.run(encoding, t, e, at)
}

// run returns the expression that decodes or encodes the value at a place. It calls the
// codec of t if t has one, and otherwise writes the code inline.
func (g *generator) run(dir direction, t *model.Type, coder *jen.Statement, at place) *jen.Statement {
	if t = t.Shared(); g.hasOwnCodec(dir, t) {
		return g.ownCodec(dir, t).Call(coder, at.address())
	}
	g.inlining[codecKey{dir, t}] = true
	defer delete(g.inlining, codecKey{dir, t})
	return g.inline(dir, t, coder, at)
}

func (g *generator) inline(dir direction, t *model.Type, coder *jen.Statement, at place) *jen.Statement {
	if t.Kind == model.Pointer && dir == decoding && !t.ReadsNull {
		return g.decode(t.Elem, coder, g.allocated(at))
	}
	if dir == encoding {
		t = t.InResult()
	}
	constraints := schema.Constraints(t)
	code := g.choice(dir, t, coder, at)
	if code != nil {
		constraints.Delete("enum")
	} else {
		code = g.transfer(dir, t, coder, at)
	}
	if stopsAtMaxItems(dir, t) {
		constraints.Delete("maxItems")
	}
	if distinct := distinctCheck(t); dir == decoding && distinct != "" {
		list := at.address()
		if t.Kind == model.Array {
			list = g.predeclared("new").Call(at.operand().Index(jen.Op(":")))
		}
		constraints.Delete("uniqueItems")
		code = g.wire(distinct).Call(code, list)
	}
	return g.validated(dir, t, g.checked(code, constraints), at)
}

// stopsAtMaxItems reports whether maxItems is checked while the list is built, instead of afterwards.
func stopsAtMaxItems(dir direction, t *model.Type) bool {
	return dir == decoding && t.Kind == model.Slice && t.Keywords.MaxItems != nil && !t.NilIsNull
}

// distinctCheck names the function of wire that checks uniqueItems on the
// decoded elements of t, or is "" if there is none.
func distinctCheck(t *model.Type) string {
	switch {
	case !t.Keywords.UniqueItems || t.Elem == nil:
	case t.Elem.Is(model.ComparesAsJSON), t.Elem.Kind == model.Nullable && t.Elem.Elem.Is(model.ComparesAsJSON):
		return "Distinct"
	case t.Elem.Kind == model.Pointer && t.Elem.Elem.Is(model.ComparesAsJSON):
		return "DistinctPointees"
	}
	return ""
}

func (g *generator) validated(dir direction, t *model.Type, code *jen.Statement, at place) *jen.Statement {
	if validates(dir, t) {
		return code.Dot("Validate").Call(at.address())
	}
	return code
}

// allocated returns what the pointer at a place points to, allocating it if need be.
func (g *generator) allocated(at place) place {
	g.needsV2()
	return pointerTo(g.wire("Alloc").Call(g.local("d"), at.address()))
}

// counted returns a place whose memory is counted against the decoder's limit when it is used.
func (g *generator) counted(at place) place {
	g.needsV2()
	return pointerTo(g.wire("Counted").Call(g.local("d"), at.address()))
}

// transfer returns the call that decodes or encodes a value, without the checks of its keywords.
func (g *generator) transfer(dir direction, t *model.Type, coder *jen.Statement, at place) *jen.Statement {
	function := func(name string) *jen.Statement { return g.wire(string(dir) + name) }
	//exhaustive:enforce
	switch t.Kind {
	case model.Proto:
		return g.protoValue(dir, t, coder, at)
	case model.Pointer:
		if t.NilIsEmpty {
			g.needsV2()
			return function("ProtoMessage").Call(coder, at.address(), g.codecValue(dir, t.Elem))
		}
		return function("Pointer").Call(coder, at.address(), g.codecValue(dir, t.Elem))
	case model.Nullable:
		present, null := at.field("Present").value(), at.field("Null").value()
		if dir == decoding {
			present, null = at.field("Present").address(), at.field("Null").address()
		}
		return function("Nullable").Call(coder, at.field("Value").address(), present, null, g.codecValue(dir, t.Elem))
	case model.Mapped:
		return g.converted(dir, t, coder, at)
	case model.SQLNull:
		if t.RefusesNull {
			return jen.Func().Params().Add(g.wire("Value")).Block(
				at.field("Valid").value().Op("=").Add(g.predeclared("true")),
				jen.Return(g.decode(t.Elem, coder, at.field(t.Conversion.Field))),
			).Call()
		}
		g.needsV2()
		value, valid := at.field(t.Conversion.Field).address(), at.field("Valid").address()
		return function("SQLNull").Call(coder, value, valid, g.codecValue(dir, t.Elem))
	case model.Slice:
		if t.Trimmed && dir == encoding {
			return function("Trimmed").Call(coder, at.address(), g.codecValue(dir, t.Elem))
		}
		if stopsAtMaxItems(dir, t) {
			g.needsV2()
			maxItems := jen.Lit(min(*t.Keywords.MaxItems, math.MaxInt32))
			return function("SliceUpTo").Call(coder, at.address(), maxItems, g.codecValue(dir, t.Elem))
		}
		if t.NilIsNull {
			g.needsV2()
			return function("SliceOrNull").Call(coder, at.address(), g.codecValue(dir, t.Elem))
		}
		return function("Slice").Call(coder, at.address(), g.codecValue(dir, t.Elem))
	case model.Array:
		return function("Array").Call(coder, at.operand().Index(jen.Op(":")), g.codecValue(dir, t.Elem))
	case model.Map:
		return function("Map").Call(coder, at.address(), g.keyCodec(dir, t.Key), g.codecValue(dir, t.Elem))
	case model.Bool, model.Int, model.Uint, model.Float, model.String, model.Bytes, model.Time, model.Duration,
		model.Number, model.BigInt, model.Any, model.Raw, model.Text, model.Custom:
		if t.Keywords.JSON != nil && t.Kind != model.Float { // a protobuf float's encoder keeps to its schema
			return function("Checked").Call(coder, at.address(), g.ownCheck(t), g.leaf(dir, t))
		}
		return g.leaf(dir, t).Call(coder, at.address())
	case model.Invalid, model.Struct, model.Tuple, model.Union: // the last three always have a codec of their own
	}
	panic("emit: no inline codec for the kind " + t.Kind.String())
}

// choice returns the call that decodes or encodes one of a fixed set of strings, or nil if t is not such a set.
func (g *generator) choice(dir direction, t *model.Type, coder *jen.Statement, at place) *jen.Statement {
	values := t.Values()
	texts := jsontree.NewArray(values...).Strings()
	arguments := []jen.Code{coder, at.address()}
	switch {
	case values == nil:
	case t.ByName():
		arguments = append(arguments, g.stringList(texts))
		function := "Constant"
		if t.AllowsNumbers() {
			g.needsV2()
			function = "ProtoEnum"
		}
		return g.wire(string(dir) + function).Call(append(arguments, mapped(values, func(name *jsontree.Value) *jen.Statement {
			return g.constant(t, name)
		})...)...)
	case t.Kind == model.String:
		return g.wire(string(dir) + "Enum").Call(append(arguments, mapped(texts, stringLiteral)...)...)
	case t.Kind == model.Text && dir == decoding:
		return g.wire("DecodeTextEnum").Call(append(arguments, mapped(texts, stringLiteral)...)...)
	}
	return nil
}

// constant refers to a constant by name where it can, so that renumbering cannot change what a name means.
func (g *generator) constant(t *model.Type, name *jsontree.Value) *jen.Statement {
	value := t.Enum.Values[slices.IndexFunc(t.Enum.Values, func(v model.EnumValue) bool { return v.Wire.Equal(name) })]
	if value.Const == "" {
		return jen.Id(value.Literal)
	}
	return g.qualified(t.Go.Package, t.Go.PackageName, value.Const)
}

func (g *generator) keyCodec(dir direction, key *model.Type) *jen.Statement {
	if key.JSONKind() != jsontree.Number {
		return g.codecValue(dir, key)
	}
	return g.closure(dir, key, g.quoting(dir, key.Encoded()).Call(g.coder(dir), g.local("v"), g.codecValue(dir, key)))
}

func (g *generator) quoting(dir direction, t *model.Type) *jen.Statement {
	if dir == decoding && (t.Kind == model.Int || t.Kind == model.Uint) {
		return g.wire("DecodeQuotedInt")
	}
	return g.wire(string(dir) + "Quoted")
}

// runField is run for a field, whose value may be encoded inside a string.
func (g *generator) runField(dir direction, field *model.Field, t *model.Type, coder *jen.Statement, at place) *jen.Statement {
	switch {
	case !field.Quoted:
		return g.run(dir, t, coder, at)
	case t.Kind == model.Pointer:
		// Only decoding gets here: encodeField has already dealt with the pointer.
		return g.runField(dir, field, t.Elem, coder, g.allocated(at))
	}
	return g.validated(dir, t, g.quoting(dir, t).Call(coder, at.address(), g.leaf(dir, t)), at)
}
