//go:build external

package ecma

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/jsondoc/pattern"
	"github.com/mcpgen/mcpgen/internal/shared/format"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

type question struct {
	Pattern string   `json:"pattern"`
	Format  string   `json:"format"`
	Texts   []string `json:"texts"`
}

// ask returns, for each question, whether each text passes; nil for a pattern that Node refuses.
func ask(t *testing.T, questions []question) (answers [][]bool) {
	t.Helper()
	input, err := json.Marshal(questions)
	if err != nil {
		t.Fatal(err)
	}
	node := testenv.Node(t, "ecma.mjs")
	node.Stdin = bytes.NewReader(input)
	if err := json.Unmarshal([]byte(testenv.Output(t, node)), &answers); err != nil || len(answers) != len(questions) {
		t.Fatalf("%d answers to %d questions: %v", len(answers), len(questions), err)
	}
	return answers
}

func join(random *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

var (
	patternPieces = strings.Fields(`a b a b A é 😀 - - , : 0 1 . . ^ $ | * + ? ( ) ( ) (?: (?<n> [ ] [ ] [^ [a-c] [^a] [\s-] { } {2} {01} {0,1} {1,}
		\d \D \w \W \s \S \b \B \n \v \0 \1 \cJ \x41 \u00e9 \u{1F600} \uD83D \uDE00 \- \. \/ \] \\ \_ \a \A \z \
		\p{L} \P{Ll} \pL \p{Script=Greek} \p{Greek} (?= (?P<n> [:alpha:]`)
	characters = strings.Split("aaabbAc01_-.,:[]^/\\ \n\r\t\v\b\x00éλ😀\u0085\u00a0\u2028\ufeff\ufffd", "")

	// goLacks matches the errors for patterns that Node accepts and Go cannot express.
	goLacks = regexp.MustCompile(`looks ahead|backreference|two groups are named|has no \[:`)
)

// comparePatterns checks that Go and Node agree, and returns how many patterns both accepted.
func comparePatterns(t *testing.T, questions []question) (shared int) {
	t.Helper()
	for i, want := range ask(t, questions) {
		q := questions[i]
		translated, err := pattern.ToGo(q.Pattern)
		if (err == nil) != (want != nil) && (err == nil || !goLacks.MatchString(err.Error())) {
			t.Errorf("%#q: valid in Node: %t; ToGo: %v", q.Pattern, want != nil, err)
		}
		if err != nil || want == nil {
			continue
		}
		shared++
		re := regexp.MustCompile(translated)
		for j, text := range q.Texts {
			if re.MatchString(text) != want[j] {
				t.Errorf("%#q, as %#q, on %q: Node says %t", q.Pattern, translated, text, want[j])
			}
		}
	}
	return shared
}

func TestRandomPatterns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	questions := make([]question, 30_000)
	for i := range questions {
		questions[i].Pattern = join(random, patternPieces, 6)
		for range 20 {
			questions[i].Texts = append(questions[i].Texts, join(random, characters, 4))
		}
	}
	shared := comparePatterns(t, questions)
	t.Logf("%d of %d patterns are valid on both sides", shared, len(questions))
	if shared < len(questions)/5 {
		t.Error("too few to show anything")
	}
}

func TestSetsOverEveryCharacter(t *testing.T) {
	var texts []string
	for r := range rune(0x10100) {
		texts = append(texts, string(r))
	}
	var questions []question
	for _, set := range []string{`.`, `\s`, `\S`, `[^\s]`, `[^\S]`, `\w`, `\D`, `\p{ASCII}`, `\P{Any}`} {
		questions = append(questions, question{Pattern: "^" + set + "$", Texts: texts})
	}
	comparePatterns(t, questions)
}

func TestEveryPropertyName(t *testing.T) {
	names := slices.Concat(slices.Collect(maps.Keys(unicode.Categories)), slices.Collect(maps.Keys(unicode.CategoryAliases)))
	for script := range unicode.Scripts {
		names = append(names, "Script="+script)
	}
	var questions []question
	for _, name := range append(names, "Assigned") {
		texts := strings.Split("aAǅ1 -(€λж中𐌀\u0378\ue000\n", "")
		questions = append(questions, question{Pattern: `\p{` + name + `}`, Texts: texts},
			question{Pattern: `[\P{` + name + `}]`, Texts: texts})
	}
	comparePatterns(t, questions)
}

// sloppyURI matches what RFC 3986 refuses and both validators let through: a
// second @ in the authority, or an IP literal with no authority.
var sloppyURI = regexp.MustCompile(`^[^:]*://[^/?#]*@[^/?#]*@|^[^:]*:/([^/]*@)?\[`)

func TestFormats(t *testing.T) {
	var samples map[string]struct{ Valid, Invalid []string }
	if err := json.Unmarshal([]byte(testenv.Read(t,
		filepath.Join(testenv.Root(), "internal/shared/format/testdata/samples.json"))), &samples); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	var questions []question
	for _, name := range format.Names() {
		seeds := slices.Concat(samples[name].Valid, samples[name].Invalid)
		texts := slices.Clone(seeds)
		for range 30_000 {
			texts = append(texts, mutate(random, seeds[random.IntN(len(seeds))]))
		}
		questions = append(questions, question{Format: name, Texts: texts})
	}
	for i, byAjv := range ask(t, questions) {
		compareFormat(t, questions[i], byAjv)
	}
}

func compareFormat(t *testing.T, q question, byAjv []bool) {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("format", map[string]any{"format": q.Format}); err != nil {
		t.Fatal(err)
	}
	schema, accepted := compiler.MustCompile("format"), 0
	for i, text := range q.Texts {
		got, want := format.Valid(q.Format, []byte(text)), byAjv[i] && schema.Validate(text) == nil
		if got {
			accepted++
		}
		if got != want && (got || q.Format != "uri" || !sloppyURI.MatchString(text)) {
			t.Errorf("Valid(%q, %q) = %t; Ajv: %t; jsonschema: %v", q.Format, text, got, byAjv[i], schema.Validate(text))
		}
	}
	t.Logf("%s: %d of %d accepted", q.Format, accepted, len(q.Texts))
}

func mutate(random *rand.Rand, text string) string {
	pieces := strings.Split("01235699afgzTZ::..--+/@%?#[]_ é", "")
	runes := []rune(text)
	for range 1 + random.IntN(2) {
		at := random.IntN(len(runes) + 1)
		runes = slices.Replace(runes, at, min(len(runes), at+random.IntN(3)), []rune(join(random, pieces, 2))...)
	}
	return string(runes)
}
