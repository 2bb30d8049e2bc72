package importer

import (
	"go/format"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// lineWidth is where comments and directives are wrapped.
const lineWidth = 96

const reflowed = "has a description that a comment changes; compare the two"

// subject is the kind of declaration that a comment belongs to.
type subject uint8

const (
	onField subject = iota
	onType
	onFunction
)

// commentFor returns a doc comment for a description. exact is true if mcpgen reads the same
// description back from it, ignoring leading and trailing space. Either way, the comment is safe to
// write.
func commentFor(description, name string, on subject) (comment []string, exact bool) {
	if description = strings.TrimSpace(description); description == "" {
		return nil, true
	}
	texts := []string{description}
	// Follow Go's convention: "Returns the…" becomes "GetPage returns the…".
	if verb, _, _ := strings.Cut(description, " "); on == onFunction && thirdPerson.MatchString(verb) {
		texts = slices.Insert(texts, 0, name+" "+strings.ToLower(verb)+description[len(verb):])
	}
	for _, text := range texts {
		for _, width := range []int{lineWidth, len(text)} {
			if comment, got := readBack(commentLines(text, width), name, on); got == description {
				return comment, true
			}
		}
	}
	comment, _ = readBack(commentLines(description, lineWidth), name, on)
	return comment, false
}

var (
	thirdPerson = regexp.MustCompile(`^[A-Z][a-z]*[a-hj-rtv-z]s$`)
	listMarker  = regexp.MustCompile(`^ *([-*+]|\d+[.)]) `)
)

func commentLines(text string, width int) []string {
	text = strings.Map(func(r rune) rune {
		if isUnprintable(r) && r != '\n' && r != '\t' && !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		indent := strings.Repeat(" ", len(listMarker.FindString(line)))
		for {
			cut := breakPoint(line, len(indent), width)
			lines = append(lines, strings.TrimRight("// "+line[:cut], " \t"))
			if cut == len(line) {
				break
			}
			line = indent + line[cut+1:]
		}
	}
	return lines
}

// breakPoint returns the index of the space at which to wrap a line, or the line's length. The next
// line must start with a letter, so that it is not read as a list item.
func breakPoint(line string, from, width int) int {
	cut := len(line)
	for i := from + 1; len(line) > width && i < len(line) && (i <= width || cut == len(line)); i++ {
		if next, _ := utf8.DecodeRuneInString(line[i+1:]); line[i] == ' ' && line[i-1] != ' ' && unicode.IsLetter(next) {
			cut = i
		}
	}
	return cut
}

// readBack returns a comment as gofmt formats it, and the description that mcpgen reads from it. Both
// are empty if mcpgen or the go command would read a line as a directive.
func readBack(comment []string, name string, on subject) (formatted []string, description string) {
	var mistakes diag.List
	for _, line := range comment {
		directive.Parse(line, diag.Position{}, &mistakes)
		if len(mistakes) > 0 || strings.HasPrefix(strings.TrimLeft(line, "/ \t"), "+build") {
			return nil, ""
		}
	}
	text := "package p\n\n" + strings.Join(comment, "\n") + "\nvar _ int\n"
	source, err := []byte(text), error(nil)
	if on != onField { // gofmt rewrites only the comments of top-level declarations
		source, err = format.Source(source)
	}
	if err != nil {
		return nil, ""
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil || len(file.Comments) != 1 {
		return nil, ""
	}
	for _, line := range file.Comments[0].List {
		formatted = append(formatted, line.Text)
	}
	if on == onFunction {
		return formatted, directive.DescribeFunction(directive.CommentText(file.Comments[0]), name)
	}
	return formatted, directive.Describe(directive.CommentText(file.Comments[0]), name)
}

// fitsTag reports whether a jsonschema tag with this text is read as a description, and not as keywords.
func fitsTag(description string) bool {
	word, _, _ := strings.Cut(description, " ")
	return !strings.Contains(word, "=") && strings.ContainsFunc(description, unicode.IsSpace)
}
