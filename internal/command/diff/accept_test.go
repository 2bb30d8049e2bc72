package diff

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// twoBreaks returns a report with two breaking changes, and one additive.
func twoBreaks(t *testing.T) Report {
	return Compare(
		parse(t, `[{"name":"gone"},{"name":"t","inputSchema":{"properties":{"né":{"type":"integer","maximum":100}}}}]`),
		parse(t, `[{"name":"new"},{"name":"t","inputSchema":{"properties":{"né":{"type":"integer","maximum":50}}}}]`),
	)
}

func TestAcceptOneLine(t *testing.T) {
	const line = "breaking  tool t input.né: `maximum` changed from 100 to 50"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(line + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]string{
		"as printed":        line + "\n",
		"with a comment":    "# Agreed with the clients.\n\n" + line,
		"BOM and CRLF":      "\ufeff" + line + "\r\n\r\n",
		"UTF-16":            utf16,
		"other spacing":     "\t Breaking\ttool t  input.né: `maximum` changed from 100 to 50 ",
		"twice":             line + "\n" + line,
		"Markdown":          "- tool `t`, `input.né`: `maximum` changed from 100 to 50",
		"rendered Markdown": "tool t, input.né: maximum changed from 100 to 50",
	} {
		report := twoBreaks(t)
		warnings := report.Accept("accept.txt", []byte(file))
		accepted := report.filter(func(c Change) bool { return c.Accepted })
		if len(warnings) > 0 || len(accepted) != 1 || accepted[0].Kind != boundTightened || report.Count(Breaking) != 1 {
			t.Errorf("%s: %s\n%s", name, warnings, report.Text())
		}
	}
}

func TestAcceptASavedReport(t *testing.T) {
	accepted := twoBreaks(t)
	accepted.Accept("accept.txt", []byte(accepted.Text()))
	for _, saved := range []string{twoBreaks(t).Text(), twoBreaks(t).Markdown(), accepted.Text(), accepted.Markdown()} {
		report := twoBreaks(t)
		warnings := report.Accept("accept.txt", []byte(saved))
		if len(warnings) > 0 || !strings.Contains(report.Text(), "\n0 breaking, 0 additive, 0 wording, 3 accepted. ") {
			t.Errorf("accepting\n%s\ngives %s\n%s", saved, warnings, report.Text())
		}
	}
}

func TestAcceptNeedsTheWholeChange(t *testing.T) {
	lines := []string{
		"breaking  tool t input.né: `maximum` changed from 100 to 5",
		"breaking  tool t input.né",
		"breaking  prompt gone: removed",
		"breaking  tool Gone: removed",
		"breaking",
		"``",
	}
	report := twoBreaks(t)
	warnings := report.Accept("accept.txt", []byte("# A comment.\n"+strings.Join(lines, "\n")))
	if slices.ContainsFunc(report.Changes, func(c Change) bool { return c.Accepted }) {
		t.Errorf("a change was accepted:\n%s", report.Text())
	}
	if len(warnings) != len(lines) || !strings.HasPrefix(warnings.String(), "accept.txt:2: warning: this line matches no") {
		t.Errorf("got\n%s", warnings)
	}
}
