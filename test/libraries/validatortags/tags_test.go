// Package validatortags holds structtags=validator to go-playground/validator itself.
package validatortags

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	// The server below imports these.
	_ "github.com/go-playground/validator/v10"
	_ "github.com/jackc/pgx/v5/pgtype"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

// subjects lists, for each Go type, the tags to try and the JSON values to try them on.
var subjects = []struct {
	goType       string
	tags, values []string
}{
	{"int", []string{
		"required", "min=1", "min=0", "required,min=0", "required,max=5", "max=-1", "gt=0", "gte=2,lte=5", "lt=0", "lt=5",
		"len=2", "eq=5", "ne=0", "ne=2", "oneof=0 2", "oneof=1 2", "omitnil,min=1", "min=1,omitempty",
		"required,oneof=0 1", "oneof=0 1 2,required",
	}, []string{"-1", "0", "1", "2", "5", "6"}},
	{"*int", []string{"required", "min=0", "omitempty,min=1", "omitnil,max=1", "required,oneof=0 1"}, []string{"-1", "0", "1", "2"}},
	{"uint8", []string{"required", "max=1", "max=300", "required,oneof=0 1"}, []string{"0", "1", "2"}},
	{"int8", []string{"gt=-200"}, []string{"-128", "0"}},
	{"float64", []string{"required", "required,min=0", "gt=0.5", "lte=0.5"}, []string{"-0.5", "0", "0.5", "0.75"}},
	{"bool", []string{"required", "eq=false"}, []string{"true", "false"}},
	{"string", []string{
		"required", "min=2", "max=2", "gt=1", "lt=2", "len=2", "eq=ab", "ne=ab", "oneof=ab 'a b'", "required,max=2",
		"alpha", "alphanum", "number", "numeric", "hexadecimal", "hexcolor", "e164", "printascii",
		"startswith=a.", "endswith=b", "contains=0x2C", "email", "uuid", "uuid4", "uuid_rfc4122", "ipv4", "ipv6",
		"http_url", "url", "datetime=2006-01-02", "datetime=2006-01-02T15:04:05Z07:00", "hostname_rfc1123",
		"required,oneof='' a",
	}, []string{
		`""`, `"a"`, `"ab"`, `"éé"`, `"a b"`, `"a.b"`, `"a,b"`, `"12"`, `"-1.5"`, `"0xF"`, `"#fff"`, `"+441632960000"`,
		`"a@example.com"`, `"f47ac10b-58cc-4372-a567-0e02b2c3d479"`, `"f47ac10b-58cc-1372-a567-0e02b2c3d479"`,
		`"192.0.2.1"`, `"2001:db8::1"`, `"https://example.com/a?b"`, `"2026-02-28"`, `"2026-02-30"`, `"2026-02-28T10:00:00Z"`,
	}},
	{"[]string", []string{
		"required", "min=1", "max=1", "len=2", "eq=1", "unique", "dive,required", "gt=0,dive,oneof=a b",
	}, []string{`[]`, `["a"]`, `["a","a"]`, `["a","c"]`, `[""]`}},
	{"[][]int", []string{"dive,min=1,dive,gt=0"}, []string{`[]`, `[[]]`, `[[1]]`, `[[0]]`}},
	{"map[string]int", []string{"required", "dive,max=1"}, []string{`{}`, `{"a":1}`, `{"a":2}`}},
	{"Address", []string{"required", "omitnil"}, []string{`{}`, `{"City":""}`, `{"City":"a"}`}},
	{"Address", []string{"omitempty", "structonly"}, []string{`{"City":"a"}`}},
	{"struct{ Home Address }", []string{"omitnil"}, []string{`{}`, `{"Home":{"City":"a"}}`}},
	{"*Address", []string{"required", "omitnil"}, []string{`{}`, `{"City":"a"}`}},
	{"pgtype.Text", []string{"required", "omitempty", "omitempty,required"}, []string{"null", `""`, `"a"`}},
	{"*pgtype.Int4", []string{"required"}, []string{"null", "0", "1"}},
	{"[]pgtype.Text", []string{"required", "dive,required"}, []string{`[]`, `["a"]`, `["a",null]`}},
}

const header = `//mcp:package structtags=validator strict
package tools

import (
	"encoding/json"

	"github.com/go-playground/validator/v10"
	"github.com/jackc/pgx/v5/pgtype"
)

type Text struct{ JSON string }

type Address struct {
	City string "validate:\"required\""
}

func check[T any](text Text) error {
	var args T
	if err := json.Unmarshal([]byte(text.JSON), &args); err != nil {
		return err
	}
	// Without this option, validator ignores required on a struct such as pgtype.Text.
	return validator.New(validator.WithRequiredStructEnabled()).Struct(&args)
}
`

const pair = `
type Args%[1]d struct{ V %[2]s %[3]q }

// Is checked by mcpgen.
//
//mcp:tool name=ours%[1]d
func Ours%[1]d(Args%[1]d) error { return nil }

// Is checked by validator.
//
//mcp:tool name=theirs%[1]d
func Theirs%[1]d(text Text) error { return check[Args%[1]d](text) }
`

func TestArgumentsAreRefusedAsValidatorRefusesThem(t *testing.T) {
	var source strings.Builder
	source.WriteString(header)
	n := 0
	for _, subject := range subjects {
		for _, tag := range subject.tags {
			n++
			fmt.Fprintf(&source, pair, n, subject.goType, "validate:"+strconv.Quote(tag))
		}
	}
	module := testenv.Module(t, map[string]string{"tools/tools.go": source.String()})
	if diagnostics := rig.Generate(t, module, "./tools"); len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	server := rig.Build(t, module, []string{"tools"}).Start(t, "tools", "exact")

	n = 0
	for _, subject := range subjects {
		calls := []string{"{}"}
		for _, value := range subject.values {
			calls = append(calls, `{"V":`+value+"}")
		}
		for _, tag := range subject.tags {
			n++
			for _, arguments := range calls {
				ours := server.Call(t, fmt.Sprint("ours", n), arguments)
				theirs := server.Call(t, fmt.Sprint("theirs", n), `{"JSON":`+strconv.Quote(arguments)+"}")
				if ours.Outcome != theirs.Outcome {
					t.Errorf("%s %q, given %s: mcpgen said %q, and validator %q",
						subject.goType, tag, arguments, ours.Text, theirs.Text)
				}
			}
		}
	}
}
