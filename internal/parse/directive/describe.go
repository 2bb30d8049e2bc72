package directive

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maintainersLine ends the part of a comment that clients see.
const maintainersLine = "---"

var (
	bullet   = regexp.MustCompile(`^[-*+•]\s`)
	numbered = regexp.MustCompile(`^\d+[.)]\s`)
	ownLine  = regexp.MustCompile(`^(#+\s|\||>)`) // a heading, a table's row or a quotation

	// forLinter matches the linter directives that go/ast keeps as text. It drops only
	// those of the form //name:value.
	forLinter = regexp.MustCompile(`^//(nolint|\s+nolint(:\s*\w|\s*$|\s+//)|\s*#nosec\b)`)
)

// CommentText gives a comment as a description: wrapped lines are joined, while
// paragraphs, lists and code keep their shape.
func CommentText(group *ast.CommentGroup) string {
	if group == nil {
		return ""
	}
	var r reflow
	for _, line := range commentLines(group) {
		if !r.fenced && line == maintainersLine {
			break
		}
		r.add(line)
	}
	return strings.Trim(r.text.String(), "\n")
}

func commentLines(group *ast.CommentGroup) []string {
	kept := slices.DeleteFunc(slices.Clone(group.List), func(c *ast.Comment) bool { return forLinter.MatchString(c.Text) })
	lines := strings.Split((&ast.CommentGroup{List: kept}).Text(), "\n")
	if len(kept) == 1 && strings.HasPrefix(kept[0].Text, "/*") {
		return blockLines(kept[0].Text)
	}
	dedent(lines)
	return lines
}

// blockLines returns the lines of a /* */ comment, without its margin of space or stars.
func blockLines(comment string) []string {
	lines := strings.Split(strings.TrimSuffix(strings.TrimLeft(comment[1:], "*"), "*/"), "\n")
	starred := true
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
		starred = starred && (i == 0 || lines[i] == "" || strings.HasPrefix(strings.TrimSpace(line), "*"))
	}
	for i := 1; starred && i < len(lines); i++ {
		lines[i] = strings.TrimPrefix(strings.TrimSpace(lines[i]), "*")
	}
	lines[0] = strings.TrimSpace(lines[0])
	dedent(lines[1:])
	return lines
}

// dedent removes the indentation that all lines share.
func dedent(lines []string) {
	margin, found := "", false
	for _, line := range lines {
		if line == "" {
			continue
		}
		if !found {
			margin, found = indentOf(line), true
		}
		for !strings.HasPrefix(line, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

type block uint8

const (
	noBlock block = iota // the next line starts a new block
	paragraph
	listItem
)

// reflow builds a description line by line.
type reflow struct {
	text   strings.Builder
	block  block
	fenced bool
	margin string // of the list's first item
	inList bool
}

func (r *reflow) add(line string) {
	indent := indentOf(line)
	words := line[len(indent):]
	switch {
	case strings.HasPrefix(words, "```") && strings.Count(words, "```") == 1:
		r.fenced = !r.fenced
		r.start(line, noBlock)
	case r.fenced || words == "":
		r.start(line, noBlock)
	case r.startsItem(indent, words):
		if !r.inList {
			r.margin, r.inList = indent, true
		}
		r.start(strings.TrimPrefix(line, r.margin), listItem)
	case r.block == listItem && indent != "":
		r.join(words)
	case indent != "" || ownLine.MatchString(words):
		r.inList = false
		r.start(line, noBlock)
	case r.block == noBlock || r.block == listItem && r.margin != "":
		r.inList = false
		r.start(line, paragraph)
	default:
		r.join(words)
	}
}

// startsItem tells a list item from code, which gofmt indents with a tab, and
// from a wrapped sentence that happens to begin with a number.
func (r *reflow) startsItem(indent, words string) bool {
	if strings.HasPrefix(indent, "\t") && !r.inList {
		return false
	}
	if numbered.MatchString(words) {
		return indent != "" || r.block != paragraph || words[0] == '1' && !unicode.IsDigit(rune(words[1]))
	}
	return bullet.MatchString(words)
}

func (r *reflow) start(line string, kind block) {
	r.text.WriteByte('\n')
	r.text.WriteString(line)
	r.block = kind
}

func (r *reflow) join(words string) {
	last, _ := utf8.DecodeLastRuneInString(r.text.String())
	first, _ := utf8.DecodeRuneInString(words)
	if !unspaced(last) || !unspaced(first) {
		r.text.WriteByte(' ')
	}
	r.text.WriteString(words)
}

// unspaced reports whether r is of a script that puts no spaces between words.
func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("、。，ー", r)
}

// Describe returns a comment's text, without a leading "name is" or "name are".
func Describe(text, name string) string {
	for _, verb := range []string{" is ", " are "} {
		if rest, found := strings.CutPrefix(text, name+verb); found {
			return startSentence(rest)
		}
	}
	return text
}

// DescribeFunction is Describe, but it also drops a leading name of several words:
// "GetUser finds a user" gives "Finds a user".
func DescribeFunction(text, name string) string {
	described := Describe(text, name)
	if rest, found := strings.CutPrefix(text, name+" "); found && described == text && len(Words(name)) > 1 {
		return startSentence(rest)
	}
	return described
}

// startSentence capitalises the first word, unless it already has a capital, as iOS does.
func startSentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); word != strings.ToLower(word) {
		return text
	}
	return Capitalize(text)
}
