package reference_test

import (
	"flag"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/mcpgen/mcpgen/internal/command/reference"
	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

var update = flag.Bool("update", false, "rewrite the golden file")

func markdown(t *testing.T, document string) string {
	t.Helper()
	c, err := source.ParseJSON("contract", []byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return string(reference.Markdown("Reference", c))
}

func TestGolden(t *testing.T) {
	got := markdown(t, testenv.Read(t, "testdata/contract.json"))
	if *update {
		testenv.Write(t, "testdata", map[string]string{"reference.md": got})
	}
	if diff := cmp.Diff(testenv.Read(t, "testdata/reference.md"), got); diff != "" {
		t.Error(diff)
	}
}

// render converts a page to HTML. It keeps raw HTML, so that the tests see any that a description adds.
func render(t *testing.T, page string) string {
	t.Helper()
	var out strings.Builder
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := renderer.Convert([]byte(page), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var (
	anyTag     = regexp.MustCompile(`<[^>]*>`)
	contentTag = regexp.MustCompile(`^</?(p|br|code|pre|ul|ol|li)( class="language-[\w+-]+"| start="\d+")?>$`)
)

// everywhere puts text in each place of a page that holds users' text.
func everywhere(t *testing.T, text string) string {
	document := strings.ReplaceAll(`{"tools":[{"name":@,"title":@,"description":@,"aliases":[@],
		"inputSchema":{"properties":{@:{"type":"string","description":@,"pattern":@,"enum":[@,1]}}}}],
		"resources":[{"name":"last","uri":@}]}`, "@", jsontree.Quote(text))
	return render(t, markdown(t, document))
}

// skeleton is a page's headings and table cells, and any other element that is not plain content.
func skeleton(page string) (tags []string) {
	for _, tag := range anyTag.FindAllString(page, -1) {
		if !contentTag.MatchString(tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

var awkward = []string{
	`a|b`, `a\|b\`, `<script>x</script>`, `<!-- x`, `**/*.go and _x_ ~~y~~`,
	`[a](b) ![c](d)`, `# title #`, `&amp;`, "one ` tick", `---`, `[x]: y`,
}

func TestTextStaysText(t *testing.T) {
	for _, text := range awkward {
		shown := html.UnescapeString(anyTag.ReplaceAllString(everywhere(t, text), ""))
		// Eight places show it as it is. The enum shows it as JSON.
		if got := strings.Count(shown, text); got < 8 {
			t.Errorf("%q shows %d times in:\n%s", text, got, shown)
		}
	}
}

func FuzzTextLeavesThePageIntact(f *testing.F) {
	for _, text := range append(awkward, "a\n===", "a\r# b", "```\nopen <b>", "- a\n  ```\n<b>\n  ```",
		"`<b>|`", "``a` <b> `", "a|b\n-|-", "a\n\n    <b>\n- - -", "`a``b`<i>`c`") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if diff := cmp.Diff(skeleton(everywhere(t, "x")), skeleton(everywhere(t, text))); diff != "" {
			t.Error(diff)
		}
	})
}

func TestSharedDefinitionsAreListedOnce(t *testing.T) {
	const levels = 50
	var defs []string
	for i := range levels {
		defs = append(defs, fmt.Sprintf(`"%d":{"properties":{"a":{"$ref":"#/$defs/%d"},"b":{"$ref":"#/$defs/%[2]d"}}}`, i, i+1))
	}
	page := markdown(t, `[{"name":"t","inputSchema":{"$ref":"#/$defs/0","$defs":{`+strings.Join(defs, ",")+`}}}]`)
	if rows := strings.Count(page, "\n| `"); rows != 2*levels {
		t.Errorf("got %d rows, want %d", rows, 2*levels)
	}
}

func TestRealTools(t *testing.T) {
	page := render(t, markdown(t, testenv.Read(t, testenv.Data(t, "github-tools", "tools.json"))))
	if got := strings.Count(page, "<h3>"); got != 117 {
		t.Errorf("got %d tools, want 117", got)
	}
	if got := strings.Count(page, "<table>") + strings.Count(page, "No parameters."); got < 117 {
		t.Errorf("only %d tools show their parameters", got)
	}
}

func TestUnionsSayWhatHoldsForEachBranch(t *testing.T) {
	for schema, want := range map[string]string{
		`{"anyOf":[{"const":"a"},{"const":"b"}]}`:                                                "| string | no | One of `\"a\"`, `\"b\"`. |",
		`{"anyOf":[{"const":"auto"},{"type":"number"}]}`:                                         "| string or number | no | As string: Always `\"auto\"`. |",
		`{"anyOf":[{"not":{}},{"type":"string"}]}`:                                               "| string | no |",
		`{"type":"string","nullable":true}`:                                                      "| string or null | no |",
		`{"anyOf":[{"type":"object","properties":{"a":{}},"required":["a"]},{"type":"object"}]}`: "| yes | In variant 1. |",
	} {
		if got := markdown(t, `[{"name":"t","inputSchema":{"properties":{"p":`+schema+`}}}]`); !strings.Contains(got, want) {
			t.Errorf("%s gives\n%s\nwant %s", schema, got, want)
		}
	}
}

func TestVariantsAreLabelledByTheConstantThatDiffers(t *testing.T) {
	page := markdown(t, `[{"name":"t","inputSchema":{"oneOf":[
		{"properties":{"version":{"const":1},"kind":{"const":"a"}}},
		{"properties":{"version":{"const":1},"kind":{"const":"b"}}}]}}]`)
	if strings.Contains(page, "When `version`") || !strings.Contains(page, "When `kind` is `\"b\"`.") {
		t.Errorf("got\n%s", page)
	}
}

func TestUnionRefersToItselfOnce(t *testing.T) {
	page := markdown(t, `[{"name":"t","inputSchema":{"properties":{"u":{"$ref":"#/$defs/U"}},"$defs":{"U":{"oneOf":[
		{"type":"array","items":{"$ref":"#/$defs/U"}},{"type":"object","additionalProperties":{"$ref":"#/$defs/U"}}]}}}}]`)
	if got := strings.Count(page, "Has the fields of `u`."); got != 1 {
		t.Errorf("the note is there %d times:\n%s", got, page)
	}
}

func TestBooleanExclusiveBounds(t *testing.T) {
	page := markdown(t, `[{"name":"t","inputSchema":{"properties":{"p":
		{"type":"number","minimum":0,"exclusiveMinimum":true,"maximum":1,"exclusiveMaximum":false}}}}]`)
	if want := "| More than `0`. At most `1`. |"; !strings.Contains(page, want) {
		t.Errorf("got\n%s\nwant %s", page, want)
	}
}
