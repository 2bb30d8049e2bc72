package directive

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
)

// scanner reads the arguments of one line.
type scanner struct {
	spec  *spec
	line  string
	rest  string // the part of line not yet read
	start diag.Position
	diags *diag.List
}

func (s *scanner) pos() diag.Position {
	pos := s.start
	pos.Column += len(s.line) - len(s.rest)
	return pos
}

func (s *scanner) atSpace() bool {
	r, _ := utf8.DecodeRuneInString(s.rest)
	return s.rest == "" || unicode.IsSpace(r)
}

// subject reads the type that a //mcp:type line starts with, or returns nil after reporting that it is missing.
func (s *scanner) subject() *Arg {
	s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace)
	subject := &Arg{Pos: s.pos()}
	subject.Raw = s.until(func(rune) bool { return false })
	if subject.Raw == "" {
		subject.Pos = s.start
	}
	if subject.Raw == "" || strings.ContainsAny(subject.Raw, `="`) {
		s.diags.Errorf(subject.Pos, "%s%s must start with a type, without quotes; write %[1]s%[2]s example.com/money.Amount, "+
			"then its keys", Prefix, Type)
		return nil
	}
	return subject
}

func (s *scanner) args() []*Arg {
	var args []*Arg
	var previous *Arg
	for {
		s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace)
		if s.rest == "" || strings.HasPrefix(s.rest, "//") {
			return args
		}
		arg := s.key()
		k := s.spec.findKey(arg.Key)
		if k == nil && !strings.HasPrefix(s.rest, "=") && s.reportSpace(previous, arg) {
			return args
		}
		if err := s.value(arg, k); err != nil {
			s.diags.Errorf(arg.Pos, "%s: %v", arg.Name(), err)
			return args // there is no way to tell where the next key starts
		}
		previous = arg
		switch {
		case k == nil:
			s.diags.Errorf(arg.Pos, "%s%s has no key %q; %s", Prefix, s.spec.name, arg.Name(), s.spec.advise(arg.Key))
		case arg.Depth > 0 && !k.items:
			s.diags.Errorf(arg.Pos, "%s does not apply to elements; write it without %q", arg.Key, itemsPrefix)
		case k.accepts(arg, s.diags):
			args = append(args, arg)
		}
	}
}

// reportSpace reports a stray word that is most likely the tail of the value before it.
func (s *scanner) reportSpace(previous, word *Arg) bool {
	if previous == nil || len(previous.Parts) == 0 || s.spec.closestKey(word.Key) != "" {
		return false
	}
	if last := previous.Parts[len(previous.Parts)-1]; last.Quoted || last.JSON != nil {
		return false
	}
	s.diags.Errorf(word.Pos, "%q is not a key of %s%s; if it belongs to %s, put that value in quotes",
		word.Name(), Prefix, s.spec.name, previous.Name())
	return true
}

func (s *scanner) key() *Arg {
	arg := &Arg{Pos: s.pos()}
	arg.Key = s.until(func(r rune) bool { return r == '=' })
	for (s.spec.name == Schema || s.spec.name == Type) && strings.HasPrefix(arg.Key, itemsPrefix) {
		arg.Key = arg.Key[len(itemsPrefix):]
		arg.Depth++
	}
	return arg
}

// until reads up to a space, or a character that stop accepts.
func (s *scanner) until(stop func(rune) bool) string {
	end := strings.IndexFunc(s.rest, func(r rune) bool { return unicode.IsSpace(r) || stop(r) })
	if end < 0 {
		end = len(s.rest)
	}
	word := s.rest[:end]
	s.rest = s.rest[end:]
	return word
}

// value reads what follows the key, which is nil if it is unknown.
func (s *scanner) value(arg *Arg, k *key) error {
	start, found := strings.CutPrefix(s.rest, "=")
	if !found {
		if strings.HasPrefix(strings.TrimLeftFunc(s.rest, unicode.IsSpace), "=") {
			return errors.New(`there is a space before "="; write key=value`)
		}
		return nil
	}
	s.rest = start
	if s.atSpace() {
		return errors.New(`there is no value after "="; write key=value, with no space`)
	}
	splits := k != nil && (k.kind == list || k.kind == optionalList || k.kind == literal || k.kind == literals)
	// A pattern or a URI template may start with a bracket and be no JSON.
	brackets := k == nil || splits || k.kind == object || k.kind == array
	for {
		part, err := s.part(splits, brackets)
		if err != nil {
			return err
		}
		arg.Parts = append(arg.Parts, part)
		if s.atSpace() {
			break
		}
		if !splits || s.rest[0] != ',' {
			return fmt.Errorf("the value goes on after %s; put a space before the next key, or the whole value in quotes",
				start[:len(start)-len(s.rest)])
		}
		s.rest = s.rest[1:]
		if s.atSpace() {
			return errors.New("the value ends in a comma; write a list with no spaces, and a text in quotes")
		}
	}
	arg.Raw = start[:len(start)-len(s.rest)]
	if swallowed := s.keyInside(arg, splits); swallowed != "" {
		return fmt.Errorf("the value runs on into the key %s; put spaces between keys, or the value in quotes", swallowed)
	}
	return nil
}

// keyInside finds a key that was separated by a comma, as in a struct tag, and so
// became part of an unquoted value: readonly in name=get,readonly.
func (s *scanner) keyInside(arg *Arg, splits bool) string {
	if slices.ContainsFunc(arg.Parts, func(p Part) bool { return p.Quoted || p.JSON != nil }) {
		return ""
	}
	for _, piece := range strings.Split(arg.Raw, ",")[1:] {
		name, _, assigned := strings.Cut(piece, "=")
		if k := s.spec.findKey(name); k != nil && (assigned || k.kind == flag && !splits) {
			return name
		}
	}
	return ""
}

func (s *scanner) part(splits, brackets bool) (Part, error) {
	switch first := s.rest[0]; {
	case first == '"' || first == '`':
		quoted, err := strconv.QuotedPrefix(s.rest)
		if err != nil {
			return Part{}, errors.New("the value is not a Go string literal; close it on this line, " +
				"and use `backquotes` around backslashes")
		}
		s.rest = s.rest[len(quoted):]
		text, _ := strconv.Unquote(quoted)
		if !utf8.ValidString(text) {
			return Part{}, errors.New(`the value is not UTF-8; write characters as they are, or as \uXXXX`)
		}
		return Part{Text: text, Quoted: true}, nil
	case first == '\'':
		return Part{}, errors.New("single quotes do not quote; use double quotes or backquotes")
	case strings.HasPrefix(s.rest, "“"):
		return Part{}, errors.New("curly quotes do not quote; use double quotes or backquotes")
	case brackets && (first == '[' || first == '{'):
		value, rest, err := jsontree.ParsePrefix([]byte(s.rest))
		if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
			return Part{}, fmt.Errorf("the value is not JSON (%s); write JSON on one line, or a text in quotes", syntax.Cause)
		} else if err != nil {
			return Part{}, err
		}
		text := strings.TrimRightFunc(s.rest[:len(s.rest)-len(rest)], unicode.IsSpace)
		s.rest = s.rest[len(text):]
		return Part{Text: text, JSON: value}, nil
	}
	return Part{Text: s.until(func(r rune) bool { return splits && r == ',' })}, nil
}

// accepts reports whether the key can take the argument's value, and says why not.
func (k *key) accepts(arg *Arg, diags *diag.List) bool {
	if len(arg.Parts) == 0 {
		if k.kind == flag || k.kind == optionalText || k.kind == optionalList {
			return true
		}
		diags.Errorf(arg.Pos, "%s needs a value; write %s=%s", arg.Name(), arg.Name(), k.placeholder())
		return false
	}
	wanted := k.wanted(arg)
	if wanted != "" {
		diags.Errorf(arg.Pos, "%s takes %s, not %s", arg.Name(), wanted, arg.Raw)
	}
	return wanted == ""
}

// wanted describes the values that the key takes, if the argument's is not one of them.
func (k *key) wanted(arg *Arg) string {
	value := arg.Text()
	unless := func(ok bool, description string) string {
		if ok {
			return ""
		}
		return description
	}
	switch k.kind {
	case flag:
		allowed := append([]string{"true", "false"}, k.choices...)
		return unless(slices.Contains(allowed, value), strings.Join(allowed, ", ")+" or no value")
	case text, optionalText:
		return unless(value != "", "some text")
	case choice:
		last := len(k.choices) - 1
		return unless(slices.Contains(k.choices, value), strings.Join(k.choices[:last], ", ")+" or "+k.choices[last])
	case list, optionalList:
		if k.choices != nil && slices.ContainsFunc(arg.Strings(), func(s string) bool { return !slices.Contains(k.choices, s) }) {
			return "some of " + strings.Join(k.choices, ", ")
		}
		return unless(isWordList(arg), "a list of words, such as a,b")
	case number:
		return unless(Number(value) != nil, "a number, such as 10 or -0.5")
	case count:
		n, err := strconv.Atoi(value)
		return unless(err == nil && n >= 0, "a whole number, 0 or more")
	case size:
		_, ok := resultfit.ParseSize(value)
		return unless(ok, resultfit.SizeSyntax)
	case duration:
		d, err := time.ParseDuration(value)
		return unless(err == nil && d > 0, "a positive duration, such as 30s")
	case object:
		return unless(arg.JSON().Kind() == jsontree.Object, "a JSON object")
	case array:
		return unless(arg.JSON().Kind() == jsontree.Array, "a JSON array")
	default:
		return ""
	}
}

func isWordList(arg *Arg) bool {
	words := arg.Strings()
	if array := arg.JSON(); array != nil {
		if array.Kind() != jsontree.Array || len(words) != len(array.Items()) {
			return false
		}
	} else if slices.ContainsFunc(arg.Parts, func(p Part) bool { return p.JSON != nil }) {
		return false
	}
	return !slices.Contains(words, "")
}

// Number returns the JSON number that text holds, or nil.
func Number(text string) *jsontree.Value {
	if value, err := jsontree.Parse([]byte(text)); err == nil && value.Rat() != nil {
		return value
	}
	return nil
}
