package importer

import (
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// namespace hands out unique names. It counts how often each was asked for.
type namespace map[string]int

func newNamespace(taken []string) namespace {
	n := namespace{}
	for _, name := range taken {
		n[name] = 1
	}
	return n
}

// claim returns the first free candidate, or else the last with a number.
func (n namespace) claim(candidates ...string) string {
	for _, name := range candidates {
		if n[name] == 0 {
			n[name] = 1
			return name
		}
	}
	last := candidates[len(candidates)-1]
	for {
		n[last]++
		if name := last + strconv.Itoa(n[last]); n[name] == 0 {
			n[name] = 1
			return name
		}
	}
}

// maxName keeps names short where they grow with each level of nesting.
const maxName = 80

var initialisms = strings.Fields(`api ascii cpu css csv cve cwe db dns ghsa html http https id ip json
	mcp mime os pdf sha sql ssh tcp tls ttl udp ui uri url utc uuid xml yaml`)

func words(text string) []string {
	return directive.Words(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, text))
}

// titled joins the words of a text as Go writes them inside a name.
func titled(text string) string {
	var b strings.Builder
	for _, word := range words(text) {
		switch singular := strings.TrimSuffix(word, "s"); {
		case slices.Contains(initialisms, word):
			b.WriteString(strings.ToUpper(word))
		case slices.Contains(initialisms, singular):
			b.WriteString(strings.ToUpper(singular) + "s")
		default:
			b.WriteString(directive.Capitalize(word))
		}
	}
	return b.String()
}

// exported returns an exported Go name. It adds prefix if the text does not start with a letter that
// has an upper case.
func exported(text, prefix string) string {
	name := titled(text)
	if !token.IsExported(name) {
		name = prefix + name
	}
	return truncated(name)
}

func truncated(name string) string {
	runes := []rune(name)
	return string(runes[:min(len(runes), maxName)])
}

// singular returns the name for an element of a list, such as Label for Labels.
func singular(name string) string {
	endsWith := func(end string) bool { return strings.HasSuffix(name, end) }
	switch {
	case strings.HasSuffix(name, "Series"), strings.HasSuffix(name, "Species"):
	case strings.HasSuffix(name, "ies"):
		return strings.TrimSuffix(name, "ies") + "y"
	case endsWith("s") && !slices.ContainsFunc([]string{"ss", "us", "is", "ses", "xes", "hes"}, endsWith):
		return strings.TrimSuffix(name, "s")
	}
	return name + "Item"
}

// constantSuffix returns the end of the Go name for an enum's value.
func constantSuffix(value string) string {
	if value == "" {
		return "Empty"
	}
	for sign, word := range map[string]string{"+": "Plus", "-": "Minus"} {
		if rest, ok := strings.CutPrefix(value, sign); ok {
			return word + titled(rest)
		}
	}
	if name := titled(value); name != "" {
		return truncated(name)
	}
	return "Value"
}

// fileStem gives a name that every file system and the go command accept.
func fileStem(name string) string {
	stem := strings.Trim(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, strings.Join(words(name), "_")), "_")
	if stem == "" {
		return "x"
	}
	return truncated(stem)
}

// PackageName returns the name that suits a package in a folder of that name, or "" if none does.
func PackageName(folder string) string {
	if name := strings.Join(words(folder), ""); token.IsIdentifier(name) {
		return name
	}
	return ""
}

// isBare reports whether a text needs no quotes in a directive or a note.
func isBare(text string) bool {
	return text != "" && !strings.HasPrefix(text, "//") && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+./:$", r)
	})
}

func quoteIfNeeded(text string) string {
	switch {
	case isBare(text):
		return text
	case strings.ContainsAny(text, `\"`) && strconv.CanBackquote(text) && !strings.ContainsFunc(text, isUnprintable):
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

func isUnprintable(r rune) bool { return !unicode.IsPrint(r) }

// isTagName reports whether encoding/json can take a property's name from a tag.
func isTagName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

func isNoTagName(name string) bool { return !isTagName(name) }
