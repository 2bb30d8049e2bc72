package declared

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// FuzzView applies any select and budget to any JSON from a backend, and compares
// the result with the same work done on encoding/json's maps and slices.
func FuzzView(f *testing.F) {
	f.Add(`[{"id":1,"user":{"login":"a","x":0}},{"id":1e400,"user":null},[{"user":[{"login":"é"}]}],7]`, "id,user.login", uint8(90))
	f.Add(`{"a":[1],"items":["aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","\ud83d\ude00",{},null],"z\n":"\""}`, "", uint8(70))
	f.Add(`{"a.b":{"c":1,"d":2},"a":{"b":{"c":3},"":4},"result_truncated":[]}`, "a.b.c,result_truncated", uint8(1))
	f.Fuzz(func(t *testing.T, text, list string, budget uint8) {
		compact, err := rawjson.Compact(text)
		v := view{}
		if list != "" {
			v.paths = strings.Split(list, ",")
		}
		if err != nil || !run.IsJSON(compact) || resultfit.CheckPaths(v.paths) != nil {
			return
		}
		selected := run.Result{JSON: compact}
		if _, err := v.apply(&selected, nil); err != nil {
			t.Fatal(err)
		}
		want := decodeJSON(t, compact)
		if v.paths != nil {
			want = selectPaths(want, "", v.paths)
		}
		if !reflect.DeepEqual(decodeJSON(t, selected.JSON), want) {
			t.Fatalf("select gave %s, want %v", selected.JSON, want)
		}
		checkPages(t, selected, int(budget)+1)
	})
}

func decodeJSON(t *testing.T, data []byte) (value any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil || !json.Valid(data) {
		t.Fatalf("%s is not JSON: %v", data, err)
	}
	return value
}

// selectPaths removes what no path leads to. prefix is the path of value, with a dot after it.
func selectPaths(value any, prefix string, paths []string) any {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			selectPaths(item, prefix, paths)
		}
	case map[string]any:
		for key, member := range value {
			var whole, inside bool
			for _, path := range paths {
				whole, inside = whole || path == prefix+key, inside || strings.HasPrefix(path, prefix+key+".")
			}
			if !whole && inside {
				selectPaths(member, prefix+key+".", paths)
			} else if !whole {
				delete(value, key)
			}
		}
	}
	return value
}

// checkPages follows next_offset to the end. Each page must fit the budget or
// hold one element, and together they must be the whole result.
func checkPages(t *testing.T, whole run.Result, budget int) {
	t.Helper()
	object := rawjson.Value(structured(whole))
	key, found := longestList(object)
	if !found || object.Get(resultfit.TruncatedKey) != nil {
		return
	}
	want, joined := decodeJSON(t, object).(map[string]any), []any{}
	wantItems := want[key]
	for more := true; more; {
		page := whole
		offset := []run.Value{{Text: strconv.Itoa(len(joined))}}
		if _, err := (view{budget: budget, paged: true}).apply(&page, offset); err != nil {
			t.Fatal(err)
		}
		got := decodeJSON(t, page.JSON).(map[string]any)
		items := got[key].([]any)
		joined = append(joined, items...)
		next := rawjson.Value(page.JSON).Get(resultfit.TruncatedKey, "next_offset")
		more = next != nil
		if len(page.JSON) > budget && len(items) > 1 || more && (len(items) == 0 || string(next) != strconv.Itoa(len(joined))) {
			t.Fatalf("with a budget of %d, the page that ends at element %d is %s", budget, len(joined), page.JSON)
		}
		delete(got, resultfit.TruncatedKey)
		want[key] = items
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("%s differs from %s outside its list", page.JSON, object)
		}
	}
	if !reflect.DeepEqual(joined, wantItems) {
		t.Errorf("the pages hold %v, want %v", joined, wantItems)
	}
}
