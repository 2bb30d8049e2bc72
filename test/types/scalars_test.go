package types

import (
	"fmt"
	"math/big"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/shared/format"
)

func (b *builder) scalar() *shape {
	s := pick(b.t, b.integer, b.integer, b.float, b.text, b.text, b.boolean, b.enum, b.enumByName, b.library, b.library, b.marshaler)()
	if s.nameable && oneIn(b.t, 4) {
		return b.named(s)
	}
	return s
}

// literals is a type whose valid values are the given JSON texts.
func literals(expr, keywords string, texts ...string) *shape {
	return &shape{
		expr: expr, keywords: strings.Fields(keywords), kind: jsontree.MustParse(texts[0]).Kind(),
		draw: func(t *rapid.T, _ int) sample {
			v := jsontree.MustParse(pick(t, texts...))
			return sample{v, v}
		},
	}
}

// basic makes s a predeclared type, whose values may be sent in the given sloppy forms.
func basic(s *shape, forms ...string) *shape {
	s.nameable, s.defaulted, s.isByte = true, true, s.expr == "uint8"
	if len(forms) == 0 {
		return s
	}
	draw := s.draw
	s.draw = func(t *rapid.T, depth int) sample {
		v := draw(t, depth).clean
		return sample{v, jsontree.MustParse(fmt.Sprintf(pick(t, forms...), v))}
	}
	return s
}

func (b *builder) boolean() *shape { return basic(literals("bool", "", "true", "false"), `%s`, `"%s"`) }

func (b *builder) integer() *shape {
	unsigned, bits := oneIn(b.t, 2), pick(b.t, 0, 8, 16, 32, 64)
	expr := "int" + strings.TrimPrefix(strconv.Itoa(bits), "0")
	if bits == 0 {
		bits = 64
	}
	past := new(big.Int).Lsh(big.NewInt(1), uint(bits-1))
	least := new(big.Int).Neg(past)
	if unsigned {
		expr, least, past = "u"+expr, new(big.Int), past.Lsh(past, 1)
	}
	most := past.Sub(past, big.NewInt(1))
	s := pick(b.t,
		literals(expr, "", "0", "1", "100", least.String(), most.String()),
		literals(expr, "", "0", "7", most.String()),
		literals(expr, "minimum=1 maximum=100", "1", "2", "100"),
		literals(expr, "exclusiveMinimum=0 exclusiveMaximum=3", "1", "2"),
		literals(expr, "exclusiveMaximum="+most.String(), "0", new(big.Int).Sub(most, big.NewInt(1)).String()),
		literals(expr, "multipleOf=5", "0", "5", "125"),
		literals(expr, "enum=1,2,100", "1", "2", "100"),
	)
	s.excuse = func(v value) exception {
		// The schema of a narrower type has its bounds, and that of an unsigned one its minimum.
		if n := exact(v); n != nil && n.IsInt() && bits >= 32 && (n.Num().Cmp(most) > 0 || !unsigned && n.Num().Cmp(least) < 0) {
			return overflow
		}
		return ""
	}
	return basic(s, `%s`, `"%s"`, `%s.0`, `%se0`)
}

// exact returns the value of a number, or nil.
func exact(v value) *big.Rat {
	if v.Kind() != jsontree.Number {
		return nil
	}
	n, _ := new(big.Rat).SetString(v.String())
	return n
}

func (b *builder) float() *shape {
	bits := pick(b.t, 32, 64)
	expr := fmt.Sprint("float", bits)
	s := pick(b.t,
		literals(expr, "", "0", "-1.5", "0.1", "1e+21", "1e-7"),
		literals(expr, "minimum=0.1 maximum=2.5", "0.1", "1", "2.5"),
		literals(expr, "exclusiveMinimum=-1 exclusiveMaximum=0.3", "-0.999", "0", "0.299"),
		literals(expr, "multipleOf=0.1", "0", "0.3", "-7.7", "100"),
	)
	s.excuse = func(v value) exception {
		if _, err := strconv.ParseFloat(v.String(), bits); err != nil && v.Kind() == jsontree.Number {
			return overflow
		}
		return ""
	}
	return basic(s, `%s`, `"%s"`)
}

var formatted = map[string]string{
	"date-time": `"2024-02-29T12:00:00+01:00"`, "date": `"2024-02-29"`, "time": `"12:00:00Z"`, "email": `"reader@example.com"`,
	"uri": `"https://example.com/a"`, "uuid": `"2eb8aa08-aa98-11ea-b4aa-73b441d16380"`,
	"ipv4": `"192.0.2.1"`, "ipv6": `"::1"`, "hostname": `"example.com"`,
}

func (b *builder) text() *shape {
	if oneIn(b.t, 4) {
		name := pick(b.t, format.Names()...)
		s := basic(literals("string", "format="+name, formatted[name]))
		s.excuse = func(v value) exception { return excuseFormat(name, v) }
		return s
	}
	return basic(pick(b.t,
		literals("string", "", `""`, `"5"`, `"true"`, `"<é\"\\\n\u2028😀>"`),
		literals("string", "minLength=1 maxLength=2", `"a"`, `"😀😀"`),
		literals("string", `pattern=^[a-c]{1,2}\d?$`, `"a"`, `"bc1"`),
		literals("string", `pattern=\S.$ maxLength=3`, `"a😀"`, `"\nab"`),
		literals("string", "enum=up,UP,é", `"up"`, `"UP"`, `"é"`),
	))
}

// excuseFormat relies on internal/shared/format, which test/ecma compares with both validators.
func excuseFormat(name string, v value) exception {
	if v.Kind() == jsontree.String && !format.Valid(name, []byte(v.Text())) {
		return ajvFormat
	}
	return ""
}

// anyCase is an enum, whose values may be sent in upper case.
func anyCase(expr string, names ...string) *shape {
	return &shape{expr: expr, kind: jsontree.String, defaulted: true, draw: func(t *rapid.T, _ int) sample {
		name := pick(t, names...)
		return sample{jsontree.NewString(name), jsontree.NewString(pick(t, name, strings.ToUpper(name)))}
	}}
}

func (b *builder) enum() *shape {
	name := b.name("Enum")
	b.declare("type %s string\n\nconst (\n%[1]sA %[1]s = \"north\"\n%[1]sB %[1]s = \"dry-run\"\n)", name)
	return anyCase(name, "north", "dry-run")
}

func (b *builder) enumByName() *shape {
	name, first := b.name("Mode"), below(b.t, 2)
	b.declare("//mcp:enum\ntype %s %s\n\nconst (\n%[1]sPlain %[1]s = iota + %[3]d\n%[1]sDryRun\n)",
		name, pick(b.t, "int", "uint16"), first)
	names := []string{"plain", "dry_run"}
	s := anyCase(name, names...)
	s.adapt = func(standard value) value {
		if n, _ := standard.Int(); n >= first {
			return jsontree.NewString(names[n-first])
		}
		return standard
	}
	return s
}

var anyJSON = []string{`{"a":[1,null],"b":"c"}`, `"text"`, `"5"`, `0.5`, `9007199254740995`, `false`, `[]`}

func (b *builder) library() *shape {
	switch below(b.t, 8) {
	case 0:
		s := literals("[]byte", "", `""`, `"aGk/Pw=="`)
		s.adapt = func(standard value) value { return orEmpty(standard, jsontree.NewString("")) }
		return s
	case 1:
		s := literals("time.Time", "", `"2024-02-29T12:00:00Z"`, `"1999-12-31T23:59:59.123456789-08:00"`)
		s.excuse = func(v value) exception {
			if strings.Contains(v.Text(), "59:60") {
				return leapSecond
			}
			return excuseFormat("date-time", v)
		}
		return s
	case 2:
		return duration()
	case 3:
		return literals("json.Number", "", `0`, `1.50`, `20500000000000000007`)
	case 4:
		return pointerTo(bigInt())
	case 5:
		return address()
	}
	s := literals(pick(b.t, "any", "json.RawMessage"), "", anyJSON...)
	s.kind, s.nilable = jsontree.Absent, true
	return s
}

var longExponent = regexp.MustCompile(`e\d{3}`)

func bigInt() *shape {
	s := literals("big.Int", "", `0`, `-20500000000000000007`)
	s.excuse = func(v value) exception {
		if v.Kind() == jsontree.Number && longExponent.MatchString(v.String()) {
			return vastExponent
		}
		return ""
	}
	return s
}

var longNumber = regexp.MustCompile(`\d{7}`)

func duration() *shape {
	s := literals("time.Duration", "", `"0s"`, `"1m30s"`, `"-1.5µs"`)
	s.defaulted = true
	s.adapt = func(standard value) value {
		return jsontree.NewString(time.Duration(exact(standard).Num().Int64()).String())
	}
	s.excuse = func(v value) exception {
		if _, err := time.ParseDuration(v.Text()); err != nil && longNumber.MatchString(v.Text()) {
			return overflow
		}
		return ""
	}
	return s
}

func address() *shape {
	s := literals("netip.Addr", "", `"192.0.2.1"`, `"::1"`)
	s.excuse = func(v value) exception {
		if v.Kind() == jsontree.String && new(netip.Addr).UnmarshalText([]byte(v.Text())) != nil {
			return ownUnmarshal
		}
		return ""
	}
	return s
}

// marshaler is a type that keeps whatever JSON its json= schema lets through.
func (b *builder) marshaler() *shape {
	name := b.name("Custom")
	s := pick(b.t,
		literals(name, `json={"type":"integer","minimum":0,"multipleOf":5}`, "0", "125"),
		literals(name, `json={"type":"string","minLength":1,"pattern":"^a"}`, `"a"`, `"ab"`),
		literals(name, `json={"type":"array","items":{"enum":[1,"a"]},"maxItems":2,"uniqueItems":true}`, `[]`, `[1,"a"]`),
		literals(name, `json={"type":"object","properties":{"n":{"type":["number","null"]}},"required":["n"]}`,
			`{"n":null}`, `{"n":0.5}`),
	)
	b.declare("%stype %s struct{ kept }", directive(s.keywords), name)
	s.keywords = nil
	return s
}

func orEmpty(standard, empty value) value {
	if isNull(standard) {
		return empty
	}
	return standard
}
