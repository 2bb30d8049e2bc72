package config

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// table reads the values of a TOML table, and checks their types. A key counts as
// known once it has been asked for, so there is no separate list of valid keys. A
// missing table reads as empty.
type table struct {
	*document
	node    *node
	name    string // dotted
	present bool
	known   []string
}

func (t *table) pos() diag.Position { return t.position(t.node.keyAt) }

func (t *table) has(key string) bool { return t.node.byKey[key] != nil }

// posOf returns the position of a key's value, or of the table if the key is missing.
func (t *table) posOf(key string) diag.Position {
	if n := t.node.byKey[key]; n != nil {
		return t.position(n.valueAt)
	}
	return t.pos()
}

// textPos returns the position of the first character in a string that is not a space.
func (t *table) textPos(key string) diag.Position {
	n := t.node.byKey[key]
	if n == nil || n.kind != unstable.String || strings.TrimSpace(n.text) == "" {
		return t.posOf(key)
	}
	return t.within(n, len(n.text)-len(strings.TrimLeft(n.text, " \t\n")))
}

func (t *table) qualified(key string) string { return strings.TrimPrefix(t.name+"."+key, ".") }

// get returns a key's value if it is of one of the kinds, or of any kind if none are given.
func (t *table) get(key, want string, kinds ...unstable.Kind) *node {
	t.known = append(t.known, key)
	n := t.node.byKey[key]
	if n != nil && len(kinds) > 0 && !slices.Contains(kinds, n.kind) {
		t.Errorf(t.posOf(key), "%s must be %s", t.qualified(key), want)
		return nil
	}
	return n
}

func (t *table) text(key string) string {
	if n := t.get(key, "a string, in quotes", unstable.String); n != nil {
		return n.text
	}
	return ""
}

// word reads a string and trims the space around it.
func (t *table) word(key string) string { return strings.TrimSpace(t.text(key)) }

func (t *table) required(key string) string {
	word := t.word(key)
	switch n := t.node.byKey[key]; {
	case n == nil:
		t.Errorf(t.pos(), "%s is missing; add %s = \"…\"", t.qualified(key), key)
	case n.kind == unstable.String && word == "":
		t.Errorf(t.posOf(key), "%s is blank; give it a value", t.qualified(key))
	}
	return word
}

// choice reads one of the words, in any letter case. It returns "" for any other value.
func (t *table) choice(key string, words ...string) string {
	word := t.word(key)
	if i := slices.IndexFunc(words, func(w string) bool { return strings.EqualFold(w, word) }); i >= 0 {
		return words[i]
	}
	if n := t.node.byKey[key]; n != nil && n.kind == unstable.String {
		t.Errorf(t.posOf(key), "%s cannot be %q; %s", t.qualified(key), word, diag.Suggest(word, words))
	}
	return ""
}

func (t *table) flag(key string, otherwise bool) bool {
	if n := t.get(key, "true or false, without quotes", unstable.Bool); n != nil {
		return n.text == "true"
	}
	return otherwise
}

func (t *table) count(key string) *int {
	const want = "a whole number from 0 to 2147483647, without quotes"
	n := t.get(key, want, unstable.Integer)
	if n == nil {
		return nil
	}
	count, err := strconv.ParseInt(n.text, 0, 32)
	if err != nil || count < 0 {
		t.Errorf(t.posOf(key), "%s must be %s", t.qualified(key), want)
		return nil
	}
	return new(int(count))
}

func (t *table) countOr(key string, otherwise int) int {
	if count := t.count(key); count != nil {
		return *count
	}
	return otherwise
}

// timeout reads a time limit, which must not be zero.
func (t *table) timeout(key string, unit, otherwise time.Duration) time.Duration {
	count := t.countOr(key, int(otherwise/unit))
	if count == 0 {
		t.Errorf(t.posOf(key), "%s must be at least 1; leave it out for %v", t.qualified(key), otherwise)
	}
	return time.Duration(count) * unit
}

// duration reads a positive duration such as "30s". It returns 0 if the key is missing.
func (t *table) duration(key string) time.Duration {
	const want = `a positive duration with its unit, in quotes, such as "30s" or "2m"`
	n := t.get(key, want, unstable.String)
	if n == nil {
		return 0
	}
	duration, err := time.ParseDuration(strings.TrimSpace(n.text))
	if err != nil || duration <= 0 {
		t.Errorf(t.posOf(key), "%s must be %s", t.qualified(key), want)
	}
	return duration
}

// words reads a list of strings, or one string with commas between its words.
func (t *table) words(key string) []string {
	var words []string
	if n := t.node.byKey[key]; n != nil && n.kind == unstable.String {
		words = strings.Split(t.text(key), ",")
	} else {
		for _, item := range t.texts(key) {
			words = append(words, item.text)
		}
	}
	for i, word := range words {
		words[i] = strings.TrimSpace(word)
	}
	return words
}

// elements returns the elements of an array of one kind.
func (t *table) elements(key, want string, kind unstable.Kind) []*node {
	n := t.get(key, want, unstable.Array)
	if n == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.items), func(item *node) bool {
		if item.kind != kind {
			t.Errorf(t.position(item.valueAt), "%s must be %s", t.qualified(key), want)
		}
		return item.kind != kind
	})
}

func (t *table) texts(key string) []*node {
	return t.elements(key, `a list of strings, such as ["a", "b"]`, unstable.String)
}

// section reads the table at key, and then reports the keys that read did not ask for.
func (t *table) section(key string, read func(*table)) {
	t.enter(key, t.get(key, "a table, under ["+t.qualified(key)+"]", unstable.Table), read)
}

// each calls read for each table of an array, as section does for one table.
func (t *table) each(key string, read func(*table)) {
	for _, n := range t.elements(key, "a list of tables, each under [["+t.qualified(key)+"]]", unstable.Table) {
		t.enter(key, n, read)
	}
}

func (t *table) enter(key string, n *node, read func(*table)) {
	inner := &table{document: t.document, node: n, name: t.qualified(key), present: n != nil}
	if n == nil {
		inner.node = &node{keyAt: t.node.keyAt}
	}
	read(inner)
	inner.reportUnknown()
}

func (t *table) reportUnknown() {
	known := sorted.Distinct(t.known)
	for _, n := range t.node.items {
		if _, found := slices.BinarySearch(known, n.key); !found {
			t.Errorf(t.position(n.keyAt), "unknown key %q; %s", t.qualified(n.key), diag.Suggest(n.key, known))
		}
	}
}

// json converts a value. It returns nil if n is nil or has no JSON form.
func (d *document) json(n *node) *jsontree.Value {
	if n == nil {
		return nil
	}
	switch n.kind {
	case unstable.Bool:
		return jsontree.NewBool(n.text == "true")
	case unstable.Integer:
		whole, _ := strconv.ParseInt(n.text, 0, 64) // the decoder has checked it
		return jsontree.NewNumber(strconv.FormatInt(whole, 10))
	case unstable.Float:
		literal := strings.TrimPrefix(strings.ReplaceAll(n.text, "_", ""), "+")
		f, err := strconv.ParseFloat(literal, 64)
		if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
			d.Errorf(d.position(n.valueAt), "JSON has no %s; give a finite number", n.text)
			return nil
		}
		return jsontree.NewNumber(literal)
	case unstable.Array, unstable.Table:
		return d.container(n)
	case unstable.DateTime, unstable.LocalDateTime:
		return jsontree.NewString(strings.ToUpper(strings.Replace(n.text, " ", "T", 1)))
	default:
		return jsontree.NewString(n.text)
	}
}

func (d *document) container(n *node) *jsontree.Value {
	items, members := []*jsontree.Value{}, []jsontree.Member{}
	for _, item := range n.items {
		value := d.json(item)
		if value == nil {
			return nil
		}
		items, members = append(items, value), append(members, jsontree.Member{Key: item.key, Value: value})
	}
	if n.kind == unstable.Array {
		return jsontree.NewArray(items...)
	}
	return jsontree.NewObject(members...)
}
