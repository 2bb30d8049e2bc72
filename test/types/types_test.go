package types

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
	"github.com/mcpgen/mcpgen/test/internal/rig"
)

var (
	seed      = flag.Int("seed", 1, "picks the types and the values")
	typeCount = flag.Int("types", 300, "how many argument structs to draw")
	clients   = flag.Int("clients", 100, "how many of them also go through the typed client, which takes as long again to compile")
)

const (
	samplesPerType     = 5
	mutationsPerSample = 6
	typesPerPackage    = 100
)

// A subject is an argument struct, with values to try on it.
type subject struct {
	*shape
	tool      string
	source    string
	omittable map[string]bool
	samples   []sample
	mutants   []value
}

func drawSubject(index int) subject {
	return rapid.Custom(func(t *rapid.T) subject {
		b := &builder{t: t, prefix: fmt.Sprint(index), omittable: map[string]bool{}}
		s := subject{shape: b.namedObject(2), tool: fmt.Sprint("tool", index), omittable: b.omittable}
		s.source = b.source.String()
		for len(s.samples) < samplesPerType {
			if drawn := s.draw(t, 5); drawn.sloppy.Kind() == jsontree.Object {
				s.samples = append(s.samples, drawn)
			}
		}
		for len(s.mutants) < samplesPerType*mutationsPerSample {
			if mutant := mutate(t, pick(t, s.samples...).clean); mutant.Kind() == jsontree.Object {
				s.mutants = append(s.mutants, mutant)
			}
		}
		return s
	}).Example(*seed<<20 + index)
}

// prelude begins each package. Every handler shows its arguments to
// encoding/json, and the tool named seen gives back what that wrote.
const prelude = `package tools

import (
	"context"
	"encoding/json"
	"math/big"
	"net/netip"
	"time"

	"` + testenv.ModulePath + `/runtime"
)

var _ = []any{big.Int{}, netip.Addr{}, time.Time{}, runtime.Options{}, context.Canceled}

var last []byte

func see(args any) {
	var err error
	if last, err = json.Marshal(args); err != nil {
		panic(err)
	}
}

// Gives the last arguments, once.
//
//mcp:tool
func Seen() string {
	defer func() { last = nil }()
	return string(last)
}

type Box[T any] struct {
	Item T   ` + "`json:\"item\"`" + `
	More []T ` + "`json:\"more\"`" + `
}

type kept struct{ text string }

func (k kept) MarshalJSON() ([]byte, error) {
	if k.text == "" {
		return []byte("null"), nil
	}
	return []byte(k.text), nil
}

func (k *kept) UnmarshalJSON(data []byte) error {
	k.text = string(data)
	return nil
}

`

// clientPrelude follows prelude in a strict package. The tool named again sends the last
// arguments through the typed client. It gives encoding/json's view of what
// the handler got that time, and of what the client returned.
const clientPrelude = rig.LocalConn + `
var repeat func(*MCPClient) (any, error)

// Repeats the last call.
//
//mcp:tool
func Again() (got, returned string, err error) {
	result, err := repeat(NewMCPClient(local{}))
	got = Seen()
	see(result)
	return got, Seen(), err
}

`

// sources returns a strict package whose tools return their arguments, and a lenient one whose tools only take them.
func sources(subjects []subject, client bool) (strict, lenient string) {
	strict, lenient = "//mcp:package strict\n"+prelude, prelude
	if client {
		strict = "//mcp:package client\n" + strict + clientPrelude
	}
	for _, s := range subjects {
		head := fmt.Sprintf("%s// Is under test.\n//\n//mcp:tool\nfunc %s(args %s)", s.source, s.tool, s.expr)
		remember := ""
		if client {
			remember = "repeat = func(c *MCPClient) (any, error) { v, err := c." + s.tool + "(context.TODO(), args); return &v, err }; "
		}
		strict += head + " " + s.expr + " { see(&args); " + remember + "return args }\n\n"
		lenient += head + " error { see(&args); return nil }\n\n"
	}
	return strict, lenient
}

func TestRandomTypes(t *testing.T) {
	subjects := make([]subject, *typeCount)
	for i := range subjects {
		subjects[i] = drawSubject(i)
	}
	batches := slices.Collect(slices.Chunk(subjects, typesPerPackage))
	module := testenv.Module(t, nil)
	var packages []string
	for i, batch := range batches {
		strict, lenient := sources(batch, i*typesPerPackage < *clients)
		packages = append(packages, fmt.Sprint("strict", i), fmt.Sprint("lenient", i))
		testenv.Write(t, module, map[string]string{packages[2*i] + "/tools.go": strict, packages[2*i+1] + "/tools.go": lenient})
	}
	if diagnostics := rig.Generate(t, module, "./..."); diagnostics.HasErrors() {
		for _, d := range diagnostics.Sorted("") {
			if !d.Warning {
				t.Errorf("%s\n%s", d, strings.Split(testenv.Read(t, d.File), "\n")[d.Line-1])
			}
		}
		t.FailNow()
	}
	program := rig.Build(t, module, packages)
	tally := map[string]int{}
	for i, batch := range batches {
		strict, lenient := program.Start(t, packages[2*i], "exact"), program.Start(t, packages[2*i+1], "exact")
		tools := strict.Tools(t)
		for _, s := range batch {
			trial := trial{
				t: t, subject: s, strict: strict, lenient: lenient, tally: tally, client: tools["again"] != nil,
				input:  rig.Validator(t, tools[s.tool].Get("inputSchema")),
				output: rig.Validator(t, tools[s.tool].Get("outputSchema")),
			}
			trial.run()
		}
	}
	report(t, tally)
}

// report logs the tally, and fails the test if some outcome hardly occurred.
func report(t *testing.T, tally map[string]int) {
	for _, outcome := range slices.Sorted(maps.Keys(tally)) {
		t.Logf("%6d %s", tally[outcome], outcome)
	}
	for _, outcome := range []string{bothAccept, bothRefuse, written, forgiven} {
		if tally[outcome] < *typeCount {
			t.Errorf("only %d values were %s", tally[outcome], outcome)
		}
	}
	if tally[survived] < min(*clients, *typeCount) {
		t.Errorf("only %d values were %s", tally[survived], survived)
	}
}
