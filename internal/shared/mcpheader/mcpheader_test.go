package mcpheader

import "testing"

func TestRules(t *testing.T) {
	marks := Set[int]{}
	for i, test := range []struct {
		mark Mark
		want Problem
	}{
		{Mark{Name: "Region", Type: "string"}, None},
		{Mark{Name: "a!#$%&'*+-.^_`|~9", Type: "integer"}, None},
		{Mark{Name: "Dry", Type: "boolean"}, None},
		{Mark{Name: "", Type: "string"}, BadName},
		{Mark{Name: "My Region", Type: "string"}, BadName},
		{Mark{Name: "a:b", Type: "string"}, BadName},
		{Mark{Name: "Région", Type: "string"}, BadName},
		{Mark{Name: "Price", Type: "number"}, BadType},
		{Mark{Name: "Untyped"}, BadType},
		{Mark{Name: "Item", Type: "string", Indirect: true}, Indirect},
		{Mark{Name: "REGION", Type: "string"}, Duplicate},
	} {
		got, earlier := marks.Add(test.mark, i+1)
		if got != test.want || got == Duplicate && earlier != 1 {
			t.Errorf("%+v: got problem %d after mark %d, want problem %d", test.mark, got, earlier, test.want)
		}
	}
}
