// Package uritemplate parses RFC 6570 URI templates and matches URIs back to
// the values of their variables.
//
// Each variable holds one string. Those of {?a} and {&a} are optional and come
// in any order; every other one must be present and not empty. The generator
// and the runtime share this package, so it imports neither.
package uritemplate

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Template is a parsed URI template. It is safe for concurrent use.
type Template struct {
	variables []string
	head      sequence // everything before the optional variables
	query     []string // the optional variables
	fragment  sequence // everything after them
}

// Parse parses a template. It refuses one whose values could not be read back from a URI.
func Parse(template string) (*Template, error) {
	if !utf8.ValidString(template) {
		return nil, errors.New("the template is not valid UTF-8")
	}
	t := &Template{}
	for rest := template; rest != ""; {
		literal, expression, open := strings.Cut(rest, "{")
		if err := t.addLiteral(literal); err != nil {
			return nil, err
		}
		if !open {
			break
		}
		var closed bool
		expression, rest, closed = strings.Cut(expression, "}")
		if !closed || strings.Contains(expression, "{") {
			return nil, errors.New("a { is never closed; close it with }, or write %7B for the character")
		}
		if err := t.addExpression(expression); err != nil {
			return nil, errors.New("{" + expression + "}: " + err.Error())
		}
	}
	return t, nil
}

// Variables returns the names of the variables, in order. A fixed URI has none.
func (t *Template) Variables() []string { return slices.Clone(t.variables) }

// Optional reports whether a URI may leave the variable out, as it may those of the query.
func (t *Template) Optional(name string) bool { return slices.Contains(t.query, name) }

func (t *Template) addLiteral(literal string) error {
	if i := strings.IndexFunc(literal, needsEscape); i >= 0 {
		return errors.New("a URI cannot hold " + strconv.QuoteRune(rune(literal[i])) +
			"; write " + string(appendEscape(nil, literal[i])))
	}
	literal, ok := normalize(literal)
	if !ok {
		return errors.New("a % must begin an escape of UTF-8, such as %20; write %25 for the character")
	}
	if literal == "" {
		return nil
	}
	return t.add(part{text: literal})
}

func needsEscape(r rune) bool {
	return r <= ' ' || r == 0x7f || strings.ContainsRune("\"<>\\^`|}", r)
}

// add appends a part to the head or, once the optional variables are past, to the fragment.
func (t *Template) add(p part) error {
	parts := &t.head
	if len(t.query) > 0 {
		parts = &t.fragment
		if len(*parts) == 0 && !strings.HasPrefix(p.text, "#") {
			return errors.New("only {&name} or a fragment can follow the query variables; move the rest before them")
		}
	}
	if n := len(*parts); p.isVariable && n > 0 && (*parts)[n-1].isVariable {
		return errors.New("nothing shows where " + (*parts)[n-1].text + " ends and " + p.text + " begins; " +
			"put a character such as / between them")
	}
	*parts = append(*parts, p)
	return nil
}

func (t *Template) addExpression(expression string) error {
	operator := ""
	if expression != "" && strings.IndexByte("+#/.;?&", expression[0]) >= 0 {
		operator = expression[:1]
	}
	names := strings.Split(expression[len(operator):], ",")
	for _, name := range names {
		if err := checkName(name); err != nil {
			return err
		}
		if slices.Contains(t.variables, name) {
			return errors.New("the variable " + name + " is used twice; give each place its own name")
		}
		t.variables = append(t.variables, name)
	}
	if operator == "?" || operator == "&" {
		return t.addQuery(operator, names)
	}
	for i, name := range names {
		if text := lead(operator, name, i == 0); text != "" {
			if err := t.add(part{text: text}); err != nil {
				return err
			}
		}
		if err := t.add(part{text: name, isVariable: true, stops: t.stops(operator, len(names) > 1)}); err != nil {
			return err
		}
	}
	return nil
}

// lead returns the text that expansion writes before a variable's value.
func lead(operator, name string, first bool) string {
	switch {
	case operator == ";":
		return ";" + name + "="
	case operator == "/", operator == ".", operator == "#" && first:
		return operator
	case first:
		return ""
	}
	return ","
}

// stops returns the characters that a value holds only when they are escaped.
func (t *Template) stops(operator string, inList bool) string {
	stops := "/?#"
	switch operator {
	case "+", "#":
		stops = ""
	case ";":
		stops += ";"
	}
	if inList && lead(operator, "", false) == "," {
		stops += ","
	}
	if t.head.count("?") > 0 && t.head.count("#")+len(t.fragment) == 0 {
		stops += "&"
	}
	return stops
}

func (t *Template) addQuery(operator string, names []string) error {
	begun := len(t.query) > 0 || t.head.count("?") > 0
	switch {
	case t.head.count("#")+len(t.fragment) > 0:
		return errors.New("the query comes after the fragment; move it before the #")
	case operator == "?" && begun:
		return errors.New("the query has already begun; continue it with {&" + strings.Join(names, ",") + "}")
	case operator == "&" && !begun:
		return errors.New("there is no query to continue; begin it with {?" + strings.Join(names, ",") + "}")
	}
	t.query = append(t.query, names...)
	return nil
}

func checkName(name string) error {
	if base, ok := strings.CutSuffix(name, "*"); ok {
		return errors.New("* makes a list, and a variable holds one string; drop the *, " +
			"or write {+" + base + "} for a value with slashes")
	}
	if strings.Contains(name, ":") {
		return errors.New("a prefix length cuts the value, which then cannot be read back; drop it")
	}
	for word := range strings.SplitSeq(name, ".") {
		if word == "" || strings.ContainsFunc(word, func(r rune) bool { return r != '_' && !isAlnum(r) }) {
			return errors.New(strconv.Quote(name) + " is not a variable's name; use letters, digits and _")
		}
	}
	return nil
}
