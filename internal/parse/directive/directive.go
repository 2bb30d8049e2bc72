// Package directive reads //mcp: comments, and the descriptions beside them. One table says which directives and
// keys there are, where they may be used and what values they take; it also gives the
// help text and the reference page.
package directive

import (
	"strings"
	"time"
	"unicode"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Prefix starts every directive.
const Prefix = "//mcp:"

// itemsPrefix moves a keyword from a list or map to its elements.
const itemsPrefix = "items."

// Directive is one //mcp: line, or several with one name. Its methods are safe
// on nil, which means a directive that was not written.
type Directive struct {
	Name string
	Pos  diag.Position
	Args []*Arg
	// Subject is the type that a //mcp:type line is about. Only its Pos and Raw are set.
	Subject *Arg
	// Faulty is set if an argument had an error and was left out. A key that seems to
	// be missing may then be that argument.
	Faulty bool
}

// Arg is one key with its value, which is of the kind that the table asks for.
type Arg struct {
	Key   string
	Depth int // how many times "items." comes before Key
	Pos   diag.Position
	Raw   string // the value as written
	Parts []Part // one, unless the key takes a list; none for a bare key
}

// Part is a value, or one of a list of them.
type Part struct {
	Text   string          // unquoted
	Quoted bool            // written as a Go string literal
	JSON   *jsontree.Value // set if written in brackets or braces
}

// Get returns the argument with that key, or nil. Its many callers compile faster if it is not inlined.
//
//go:noinline
func (d *Directive) Get(key string) *Arg {
	if d != nil {
		for _, arg := range d.Args {
			if arg.Key == key && arg.Depth == 0 {
				return arg
			}
		}
	}
	return nil
}

// Name returns the key as it was written.
func (a *Arg) Name() string { return strings.Repeat(itemsPrefix, a.Depth) + a.Key }

// Text returns a single value, and "" for nil.
func (a *Arg) Text() string {
	switch {
	case a == nil:
		return ""
	case len(a.Parts) == 1:
		return a.Parts[0].Text
	}
	return a.Raw
}

// On reports whether a flag is there, and not set to false.
func (a *Arg) On() bool { return a != nil && a.Text() != "false" }

// Strings returns the values of a list.
func (a *Arg) Strings() []string {
	if a == nil {
		return nil
	}
	if array := a.JSON(); array != nil {
		return array.Strings()
	}
	texts := make([]string, len(a.Parts))
	for i, part := range a.Parts {
		texts[i] = part.Text
	}
	return texts
}

// JSON returns a single value written in brackets or braces, or else nil.
func (a *Arg) JSON() *jsontree.Value {
	if a == nil || len(a.Parts) != 1 {
		return nil
	}
	return a.Parts[0].JSON
}

// Duration returns a duration, and 0 for nil.
func (a *Arg) Duration() time.Duration {
	d, _ := time.ParseDuration(a.Text())
	return d
}

// Parse reads a comment, slashes included, that starts at pos. It returns nil
// for a comment that is not a directive. Each invalid argument is reported and
// left out, and a comment that is nearly a directive is reported too.
func Parse(comment string, pos diag.Position, diags *diag.List) *Directive {
	body, prefixed := strings.CutPrefix(comment, Prefix)
	name := firstWord(body)
	s := findSpec(name)
	if !prefixed || s == nil {
		reportNearMiss(comment, pos, diags)
		return nil
	}
	sc := scanner{spec: s, line: comment, rest: body[len(name):], start: pos, diags: diags}
	before := len(*diags)
	d := &Directive{Name: name, Pos: pos}
	if name == Type {
		d.Subject = sc.subject()
		if d.Subject == nil {
			return nil
		}
	}
	d.Args = sc.args()
	d.Faulty = len(*diags) > before
	return d
}

// Keyword makes an argument of //mcp:schema from values that were written in
// another syntax. It returns nil after reporting one that the key cannot take.
func Keyword(name string, depth int, values []string, pos diag.Position, diags *diag.List) *Arg {
	arg := &Arg{Key: name, Depth: depth, Pos: pos, Raw: strings.Join(values, ",")}
	for _, value := range values {
		arg.Parts = append(arg.Parts, Part{Text: value})
	}
	if !findSpec(Schema).findKey(name).accepts(arg, diags) {
		return nil
	}
	return arg
}

// Set is the directives on one declaration.
type Set []*Directive

// Get returns the directive with that name, or nil.
func (s Set) Get(name string) *Directive {
	for _, d := range s {
		if d.Name == name {
			return d
		}
	}
	return nil
}

// Attach puts lines on a declaration, merging those with one name. What does
// not belong on that place is reported and left out, as is a repeated key.
func Attach(lines []*Directive, place Place, diags *diag.List) Set {
	var set Set
	for _, line := range lines {
		s := findSpec(line.Name)
		if s.on&place == 0 {
			diags.Errorf(line.Pos, "%s%s cannot be used on %s; put it on %s", Prefix, s.name, place, s.on)
			continue
		}
		merged := set.Get(line.Name)
		if merged == nil || line.Name == Type || line.Name == Resource && place == OnPackage {
			merged = &Directive{Name: line.Name, Pos: line.Pos, Subject: line.Subject}
			set = append(set, merged)
		}
		merged.Faulty = merged.Faulty || line.Faulty
		for _, arg := range line.Args {
			if only := s.findKey(arg.Key).only; only != 0 && only&place == 0 && line.Name != Type {
				diags.Errorf(arg.Pos, "%s cannot be used on %s; put it on %s", arg.Key, place, only)
			} else {
				merged.add(arg, diags)
			}
		}
	}
	return set
}

func (d *Directive) add(arg *Arg, diags *diag.List) {
	for _, earlier := range d.Args {
		if earlier.Key == arg.Key && earlier.Depth == arg.Depth {
			diags.Errorf(arg.Pos, "%s is given twice, first at %s; keep one", arg.Name(), earlier.Pos.Brief())
			return
		}
	}
	d.Args = append(d.Args, arg)
}

// ReportStray reports a directive that is not attached to a declaration that can have one.
func (d *Directive) ReportStray(diags *diag.List) {
	diags.Errorf(d.Pos, "%s%s is attached to nothing; "+
		"put it directly above %s, outside any function body and with no blank line between",
		Prefix, d.Name, findSpec(d.Name).on)
}

// String names the places in words, for use in a message.
func (p Place) String() string {
	var names []string
	for _, named := range []struct {
		place Place
		name  string
	}{
		{OnFunction, "a function or method"},
		{OnField, "a struct field"},
		{OnType, "a named type"},
		{OnStruct | OnOtherType, "a named type other than an interface"},
		{OnStruct, "a struct type"},
		{OnInterface, "an interface type"},
		{OnOtherType, "a scalar, slice or map type"},
		{OnPackage, "the package clause"},
	} {
		if p&named.place == named.place {
			names = append(names, named.name)
			p &^= named.place
		}
	}
	return strings.Join(names, " or ")
}

func firstWord(s string) string {
	if i := strings.IndexFunc(s, unicode.IsSpace); i >= 0 {
		return s[:i]
	}
	return s
}
