package emit

import (
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/runtime/wire"
)

func emptyGenerator() *generator {
	return generate(&compile.Result{Package: &model.Package{Name: "p", Path: "example.com/p"}}, nil)
}

func TestEveryAssertionIsChecked(t *testing.T) {
	samples := map[model.Operand]string{
		model.TextOperand: `"a"`, model.NamesOperand: `["a"]`, model.NumberOperand: `2`, model.CountOperand: `2`,
		model.FlagOperand: `true`, model.ValueOperand: `1`, model.ValuesOperand: `[1]`, model.SchemaOperand: `false`,
		model.SchemasOperand: `[{"const":1}]`, model.SchemaMapOperand: `{"a":false}`,
	}
	firstCall := regexp.MustCompile(`^v\.(\w+)\(`)
	for _, name := range model.KeywordNames(model.Assertion) {
		sample := jsontree.MustParse(samples[model.KeywordNamed(name).Takes])
		code := emptyGenerator().checked(jen.Id("v"), jsontree.NewObject().Set(name, sample)).GoString()
		call := firstCall.FindStringSubmatch(code)
		if call == nil {
			t.Errorf("%s generates no check: %s", name, code)
		} else if _, ok := reflect.TypeFor[wire.Value]().MethodByName(call[1]); !ok {
			t.Errorf("%s generates %s, but wire.Value has no such method", name, code)
		}
	}
}

func TestEveryKindHasACodec(t *testing.T) {
	var source strings.Builder
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(), "runtime", "wire", "*.go"))
	for _, path := range paths {
		source.WriteString(testenv.Read(t, path))
	}
	wireCall := regexp.MustCompile(`wire\.((?:De|En)code\w+)`)
	text := &model.Type{Kind: model.String, Go: &model.GoType{Name: "string"}}
	for _, kind := range model.Kinds() {
		typ := &model.Type{Kind: kind, Go: &model.GoType{Name: "T"}, Key: text, Elem: text}
		typ.Conversion = &model.Conversion{Field: "F"}
		if kind == model.Struct || kind == model.Tuple || kind == model.Union {
			field := &model.Field{Name: "a", Path: []model.Step{{Name: "A"}}, Type: text}
			typ.Body = &model.Body{Fields: []*model.Field{field}, Variants: []model.Variant{{Type: text}}}
		}
		for _, dir := range []direction{decoding, encoding} {
			code := jen.Block(emptyGenerator().codecBody(dir, typ)...).GoString()
			calls := wireCall.FindAllStringSubmatch(code, -1)
			if len(calls) == 0 {
				t.Errorf("%s of %s calls nothing in package wire: %s", dir, kind, code)
			}
			for _, call := range calls {
				if !regexp.MustCompile(`(func|type) ` + call[1] + `\b`).MatchString(source.String()) {
					t.Errorf("%s of %s uses wire.%s, which does not exist", dir, kind, call[1])
				}
			}
		}
	}
}
