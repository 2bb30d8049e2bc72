package reference

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/mcpgen/mcpgen/internal/text"
)

// escape escapes one line of text, so that Markdown shows it literally anywhere on a page.
func escape(text string) string {
	var b strings.Builder
	runes := []rune(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		switch {
		case unicode.IsControl(r):
			r = ' '
		case r == '_' && inWord(i-1) && inWord(i+1):
		case strings.ContainsRune("\\`*_[]<>&|~$#", r):
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// code formats text as code. Renderers disagree about pipes and backticks inside a code span in a
// table, so text that has them uses an HTML <code> element.
func code(text string) string {
	if text == "" || text != strings.TrimSpace(text) || strings.ContainsAny(text, "`|") ||
		strings.ContainsFunc(text, unicode.IsControl) {
		return "<code>" + escape(text) + "</code>"
	}
	return "`" + text + "`"
}

func codeList(texts []string) string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = code(text)
	}
	return strings.Join(spans, ", ")
}

var codeSpan = regexp.MustCompile("`+[^`]+`+")

// inline escapes one line of a description, but keeps its code spans.
func inline(line string) string {
	var b strings.Builder
	done := 0
	for _, span := range codeSpan.FindAllStringIndex(line, -1) {
		content := line[span[0]+1 : span[1]-1]
		if !strings.Contains(content, "`") {
			b.WriteString(escape(line[done:span[0]]) + code(content))
			done = span[1]
		}
	}
	return b.String() + escape(line[done:])
}

func lines(content string) []string {
	return strings.Split(text.WithLF(strings.TrimSpace(content)), "\n")
}

// cell fits a description into a table cell.
func cell(text string) string {
	var parts []string
	for _, line := range lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			parts = append(parts, inline(line))
		}
	}
	return strings.Join(parts, "<br>")
}

var (
	fenceStart = regexp.MustCompile("^(\\s*)(`{3,}|~{3,})\\s*([\\w+-]*)\\s*$")
	listMarker = regexp.MustCompile(`^\s*(?:[-*+]|\d{1,9}[.)]) +`)
)

// prose formats a description, keeping its paragraphs, lists and code. Everything else is escaped, so
// that a description cannot start a heading, a link or an HTML element.
func prose(text string) string {
	var out []string
	inList := false
	for rest := lines(text); len(rest) > 0; {
		line, taken := rest[0], 1
		afterBlank := len(out) > 0 && out[len(out)-1] == ""
		switch fence, marker := fenceStart.FindStringSubmatch(line), listMarker.FindString(line); {
		case strings.TrimSpace(line) == "":
			line = ""
		case fence != nil:
			body := takeWhile(rest[1:], func(l string) bool { return !closes(l, fence[2]) })
			line, taken, inList = codeBlock(fence[3], body), min(len(body)+2, len(rest)), false
		case afterBlank && !inList && indented(line):
			body := takeWhile(rest, func(l string) bool { return indented(l) || l == "" })
			line, taken = codeBlock("", body)+"\n", len(body)
		case marker != "" && lineStart(line[len(marker):]) != "": // An empty item would make the line above a heading.
			line, inList = marker+lineStart(line[len(marker):]), true
		default:
			line, inList = lineStart(line), inList && !afterBlank
		}
		out, rest = append(out, line), rest[taken:]
	}
	return strings.TrimSpace(strings.Join(out, "\n"))
}

var blockOpener = regexp.MustCompile(`^(?:[-+=:]|\d+[.)](?:\s|$))`)

// lineStart escapes a line whose first characters could begin a rule, a list or an underline.
func lineStart(line string) string {
	line = strings.TrimSpace(inline(line))
	if !blockOpener.MatchString(line) {
		return line
	}
	at := strings.IndexAny(line, "-+=:.)")
	return line[:at] + `\` + line[at:]
}

func indented(line string) bool {
	return strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "    ")
}

func closes(line, fence string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
}

func takeWhile(all []string, keep func(string) bool) []string {
	for i, line := range all {
		if !keep(line) {
			return all[:i]
		}
	}
	return all
}

// codeBlock uses a fence longer than any run of backticks in the code.
func codeBlock(language string, body []string) string {
	code := strings.TrimRight(strings.Join(body, "\n"), "\n")
	fence := text.Fence(code, 3)
	return fence + language + "\n" + code + "\n" + fence
}
