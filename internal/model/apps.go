package model

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// appKey is a key that the MCP Apps extension defines under _meta.ui.
type appKey struct {
	name string
	// valid checks the value, and want describes a valid one.
	valid func(*jsontree.Value) bool
	want  string
	// members are the keys of a value that is an object.
	members []appKey
}

var toolUI = objectKey("ui",
	appKey{name: "resourceUri", valid: isKind(jsontree.String), want: "a string"},
	appKey{name: "visibility", valid: isVisibility, want: `["model"], ["app"] or ["model","app"]`},
)

var resourceUI = objectKey("ui",
	objectKey("csp",
		originsKey("connectDomains"), originsKey("resourceDomains"), originsKey("frameDomains"), originsKey("baseUriDomains")),
	objectKey("permissions",
		objectKey("camera"), objectKey("microphone"), objectKey("geolocation"), objectKey("clipboardWrite")),
	appKey{name: "domain", valid: isKind(jsontree.String), want: "a string"},
	appKey{name: "prefersBorder", valid: isKind(jsontree.Bool), want: "true or false"},
)

func objectKey(name string, members ...appKey) appKey {
	return appKey{name: name, valid: isKind(jsontree.Object), want: "an object, such as {}", members: members}
}

func originsKey(name string) appKey {
	return appKey{name: name, valid: isOrigins, want: `a list of origins, such as ["https://cdn.example.com"]`}
}

func isKind(kind jsontree.Kind) func(*jsontree.Value) bool {
	return func(v *jsontree.Value) bool { return v.Kind() == kind }
}

func isVisibility(list *jsontree.Value) bool {
	isOther := func(v *jsontree.Value) bool { return v.Text() != "model" && v.Text() != "app" }
	return len(list.Items()) > 0 && !slices.ContainsFunc(list.Items(), isOther)
}

func isOrigins(list *jsontree.Value) bool {
	isOther := func(v *jsontree.Value) bool {
		origin, err := url.Parse(v.Text())
		return err != nil || origin.Scheme == "" || origin.Host == "" || strings.ContainsAny(v.Text(), " ;,")
	}
	return list.Kind() == jsontree.Array && !slices.ContainsFunc(list.Items(), isOther)
}

// AppProblems returns what a host would ignore or refuse under the key "ui" of the tool's _meta.
func (t *Tool) AppProblems() []string { return toolUI.problems("_meta.ui", t.Meta.Get("ui")) }

// AppProblems returns what a host would ignore or refuse under the key "ui" of the resource's _meta.
func (r *Resource) AppProblems() []string { return resourceUI.problems("_meta.ui", r.Meta.Get("ui")) }

func (k appKey) problems(path string, value *jsontree.Value) []string {
	if value == nil {
		return nil
	}
	if !k.valid(value) {
		return []string{fmt.Sprintf("%s must be %s, not %s", path, k.want, value)}
	}
	var problems []string
	for _, m := range value.Members() {
		if member, known := k.member(m.Key); known {
			problems = append(problems, member.problems(path+"."+m.Key, m.Value)...)
		} else {
			problems = append(problems, fmt.Sprintf("%s has the key %q, which MCP Apps does not define there; %s",
				path, m.Key, k.adviceFor(m.Key)))
		}
	}
	return problems
}

func (k appKey) member(name string) (appKey, bool) {
	i := slices.IndexFunc(k.members, func(member appKey) bool { return member.name == name })
	if i < 0 {
		return appKey{}, false
	}
	return k.members[i], true
}

func (k appKey) adviceFor(unknown string) string {
	if _, known := resourceUI.member(unknown); known && k.name == "ui" {
		return "move it to the meta of the ui:// resource"
	}
	if _, known := toolUI.member(unknown); known && k.name == "ui" {
		return "move it to the meta of the tool"
	}
	var names []string
	for _, member := range k.members {
		names = append(names, member.name)
	}
	if closest := diag.Closest(unknown, names); closest != "" {
		return diag.DidYouMean(closest)
	}
	if names == nil {
		return "remove it"
	}
	return "the keys are " + strings.Join(names, ", ")
}
