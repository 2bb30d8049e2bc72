package types

import (
	"math/big"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// strays are values of every kind, and those at the edges of Go's types.
var strays = strings.Fields(`null true 0 -0 1 -1 0.5 1.0 1e2 128 256 -129 65536 2147483648 4294967296 9223372036854775808
	18446744073709551616 1e39 1e400 0.30000000000000004 "" "0" "-0" "+1" "01" "1.0" "true" "null" "a" "AA" "aGk" "aG\nk=" "1h" "1d" ".5s" "9999999h"
	"1998-12-31T23:59:60Z" "2024-02-29t12:00:00z" "2024-02-29T12:00:00+24:00" "a@b" "[]" "{}" [] [null] [[]] [1,1.0] {} {"a":1}`)

// mutate returns v with one small change, most often at a leaf.
func mutate(t *rapid.T, v value) value {
	items, members := slices.Clone(v.Items()), v.Members()
	switch {
	case len(items) > 0 && !oneIn(t, 3):
		i := below(t, len(items))
		items[i] = mutate(t, items[i])
		return jsontree.NewArray(items...)
	case len(members) > 0 && !oneIn(t, 4):
		member := pick(t, members...)
		return v.Clone().Set(member.Key, mutate(t, member.Value))
	case oneIn(t, 3):
		return jsontree.MustParse(pick(t, strays...))
	}
	switch v.Kind() {
	case jsontree.Number:
		step, _ := new(big.Rat).SetString(pick(t, "1", "-1", "0.001", "-0.001", "0.1"))
		return jsontree.NewNumber(step.Add(step, exact(v)).FloatString(3))
	case jsontree.String:
		return jsontree.NewString(mutateText(t, v.Text()))
	case jsontree.Array:
		return jsontree.NewArray(mutateItems(t, items)...)
	case jsontree.Object:
		return mutateMembers(t, v.Clone())
	}
	return jsontree.MustParse(pick(t, strays...))
}

func mutateText(t *rapid.T, text string) string {
	runes := []rune(text)
	return pick(t, string(runes[:max(0, len(runes)-1)]), strings.ToUpper(text),
		text+pick(t, "a", "0", "😀", "\n", " "), pick(t, "0", "-", "_")+text)
}

func mutateItems(t *rapid.T, items []value) []value {
	if len(items) == 0 {
		return []value{jsontree.MustParse(pick(t, strays...))}
	}
	return pick(t, items[1:], items[:len(items)-1], append(items, items[0]), append(slices.Clone(items), items[len(items)-1]))
}

func mutateMembers(t *rapid.T, v value) value {
	if len(v.Members()) == 0 || oneIn(t, 4) {
		return v.Set(pick(t, "extra", "_trace", "1"), jsontree.MustParse(pick(t, strays...)))
	}
	member := pick(t, v.Members()...)
	if !oneIn(t, 4) {
		v.Delete(member.Key)
	}
	if oneIn(t, 2) {
		v.Set(mutateText(t, member.Key), member.Value)
	}
	return v
}
