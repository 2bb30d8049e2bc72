package schemadoc

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// parse reads JSON written with single quotes.
func parse(text string) *jsontree.Value {
	return jsontree.MustParse(strings.ReplaceAll(text, "'", `"`))
}

// unchanged is the expected result of a case whose input should stay as it is.
const unchanged = ""

func TestModern(t *testing.T) {
	for old, want := range map[string]string{
		`{'items':[{}],'additionalItems':false,'minItems':1}`: `{'prefixItems':[{}],'items':false,'minItems':1}`,
		`{'type':'string','nullable':true}`:                   `{'type':['string','null']}`,
		`{'type':['string','null'],'nullable':true}`:          `{'type':['string','null']}`,
		`{'type':'string','nullable':false}`:                  `{'type':'string'}`,
		`{'minimum':0,'exclusiveMinimum':true}`:               `{'exclusiveMinimum':0}`,
		`{'maximum':9,'exclusiveMaximum':false}`:              `{'maximum':9}`,
		`{'exclusiveMaximum':true}`:                           `{}`,
		`{'nullable':true}`:                                   unchanged,
		`{'minimum':0,'exclusiveMinimum':1}`:                  unchanged,
		`{'items':{'items':[{}]},'additionalItems':false}`:    unchanged,
		`{'prefixItems':[true],'items':[false]}`:              unchanged,
	} {
		schema := parse(old)
		if got := Modern(schema); got.String() != parse(cmp.Or(want, old)).String() {
			t.Errorf("%s became %s, want %s", old, got, cmp.Or(want, old))
		}
		if schema.String() != parse(old).String() {
			t.Errorf("the argument %s was changed to %s", old, schema)
		}
	}
}

func TestMergeAllOf(t *testing.T) {
	for name, c := range map[string]struct{ schema, want string }{
		"nested": {`{'allOf':[{'minimum':1},true,{'allOf':[{'maximum':2}]}]}`, `{'minimum':1,'maximum':2}`},
		"properties and required": {
			`{'allOf':[{'properties':{'a':{'type':'string'}},'required':['a']},
				{'properties':{'a':{'minLength':1},'b':{}},'required':['b','a']}]}`,
			`{'properties':{'a':{'type':'string','minLength':1},'b':{}},'required':['a','b']}`,
		},
		"types intersect":        {`{'type':['number','null'],'allOf':[{'type':'integer'}]}`, `{'type':'integer'}`},
		"outer annotations win":  {`{'title':'a','allOf':[{'title':'b'}]}`, `{'title':'a'}`},
		"no type in common":      {`{'type':'string','allOf':[{'type':'null'}]}`, unchanged},
		"different bounds":       {`{'minimum':1,'allOf':[{'minimum':2}]}`, unchanged},
		"false":                  {`{'allOf':[false]}`, unchanged},
		"a closed object":        {`{'additionalProperties':false,'allOf':[{'properties':{'a':{}}}]}`, unchanged},
		"a tuple beside items":   {`{'items':false,'allOf':[{'prefixItems':[{}]}]}`, unchanged},
		"unevaluated properties": {`{'allOf':[{'unevaluatedProperties':false,'type':'object'}]}`, unchanged},
	} {
		schema, want := parse(c.schema), parse(cmp.Or(c.want, c.schema))
		MergeAllOf(schema)
		if schema.String() != want.String() {
			t.Errorf("%s: got %s, want %s", name, schema, want)
		}
	}
}

func TestMergeLeavesItsArgumentsAlone(t *testing.T) {
	const first, second = `{'properties':{'p':true},'minimum':1}`, `{'properties':{'p':false},'minimum':2,'title':'T'}`
	a, b := parse(first), parse(second)
	merged, rest := Merge(a, b, func(a, b *jsontree.Value) *jsontree.Value { return jsontree.NewArray(a, b) })
	if !merged.Equal(parse(`{'properties':{'p':[true,false]},'minimum':1,'title':'T'}`)) {
		t.Errorf("merged is %s", merged)
	}
	if !rest.Equal(parse(`{'minimum':2}`)) {
		t.Errorf("rest is %s", rest)
	}
	if !a.Equal(parse(first)) || !b.Equal(parse(second)) {
		t.Errorf("the arguments became %s and %s", a, b)
	}
}

func TestDiscriminator(t *testing.T) {
	const first = `{'properties':{'v':{'const':1},'k':{'const':'a'}},'required':['v','k']}`
	for second, want := range map[string]string{
		`{'properties':{'v':{'const':1.0},'k':{'enum':['b']}},'required':['k','v']}`: "k",
		`{'properties':{'v':{'const':2},'k':{'const':'b'}},'required':['k','v']}`:    "v",
		`{'properties':{'k':{'const':'b'}}}`:                                         "",
		`{'properties':{'k':{'const':'a'}},'required':['k']}`:                        "",
		`{'properties':{'k':{'enum':['b','c']}},'required':['k']}`:                   "",
		`{'required':['k']}`: "",
	} {
		branches := []*jsontree.Value{parse(first), parse(second)}
		if got := Discriminator(branches, RequiredByAll(branches), OnlyValue); got != want {
			t.Errorf("beside %s: got %q, want %q", second, got, want)
		}
	}
}

// pointers returns the JSON pointers of the schemas in a set, in document order.
func pointers(root *jsontree.Value, set map[*jsontree.Value]bool) string {
	var found []string
	Walk(root, func(n *Node) {
		if set[n.Schema] {
			found = append(found, "#"+n.Pointer())
		}
	})
	return strings.Join(found, " ")
}

func TestWalkVisitsSchemasAndNotData(t *testing.T) {
	root := parse(`{'properties':{'a/b~':{'items':[true]},'default':{'not':{}},'bad':7},
		'default':{'properties':{'x':{}}},'const':{'items':{}},'dependencies':{'a':['b']},'anyOf':{}}`)
	var got []string
	Walk(root, func(n *Node) { got = append(got, n.Pointer()) })
	want := []string{"", "/properties/a~1b~0", "/properties/a~1b~0/items/0", "/properties/default", "/properties/default/not"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestResolve(t *testing.T) {
	root := parse(`{'$id':'urn:root','anyOf':[{'$anchor':'here'}],'$defs':{'a/b c':{},'0':true},'title':'T'}`)
	refs := NewResolver(root)
	for ref, want := range map[string]string{
		"#":                  "#",
		"#here":              "#/anyOf/0",
		"#/anyOf/0":          "#/anyOf/0",
		"#/$defs/a~1b%20c":   "#/$defs/a~1b c",
		"urn:root#/$defs/0":  "#/$defs/0",
		"urn:other#/$defs/0": "",
		"#/anyOf/1":          "",
		"#/title":            "",
		"#%zz":               "",
		"":                   "",
	} {
		target := refs.Resolve(ref)
		got := pointers(root, map[*jsontree.Value]bool{target: true})
		if got != want || (target == nil) != (want == "") {
			t.Errorf("%q leads to %s at %q, want %q", ref, target, got, want)
		}
	}
	if refs.Scoped || !NewResolver(parse(`{'items':{'$id':'urn:inner'}}`)).Scoped {
		t.Error("only a nested $id should make a document scoped")
	}
}

func TestReferenceGraph(t *testing.T) {
	root := parse(`{'items':{'$ref':'#/$defs/Loop'},'not':{'$ref':'#/$defs/Leaf'},
		'$defs':{'Loop':{'items':{'$ref':'#/$defs/Loop'}},'Leaf':{},'Unused':{}}}`)
	refs := NewResolver(root)
	leaf := refs.Resolve("#/$defs/Leaf")
	for name, c := range map[string]struct {
		set  map[*jsontree.Value]bool
		want string
	}{
		"Reach":     {refs.Reach(root), "# #/items #/not #/$defs/Loop #/$defs/Loop/items #/$defs/Leaf"},
		"Recursive": {refs.Recursive(), "# #/items #/$defs/Loop #/$defs/Loop/items"},
		"Negated":   {refs.Negated(), "#/not #/$defs/Leaf"},
		"Holders":   {refs.Holders([]*jsontree.Value{leaf}), "# #/not #/$defs/Leaf"},
	} {
		if got := pointers(root, c.set); got != c.want {
			t.Errorf("%s gives %s, want %s", name, got, c.want)
		}
	}
}

func TestDistinctComparesMeaning(t *testing.T) {
	values := parse(`[{'a':1,'b':[2]},{'b':[2.0],'a':1e0},1,'1',[1,2],[12],1.0]`).Items()
	got := jsontree.NewArray(Distinct(values)...)
	if got.String() != parse(`[{'a':1,'b':[2]},1,'1',[1,2],[12]]`).String() {
		t.Errorf("got %s", got)
	}
}
