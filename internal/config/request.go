package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// requestKeys reads a tool's keys that shape its requests.
func (l *loader) requestKeys(t *table, tool *spec.Tool) {
	tool.Body = spec.Encoding(t.choice("body", "json", "form"))
	if t.has("body") && (t.has("sql") || t.has("script")) {
		t.Errorf(t.posOf("body"), "body applies only to a tool with a path and a method; remove it")
	}
	tool.Headers = headers(t, "headers", func(t *table, name string) spec.Setting {
		if safeurl.IsAuthHeader(&l.Spec.Backend.Auth, name) {
			t.Errorf(t.posOf(name), "[backend.auth] sets the header %s for every tool; remove it here", name)
		}
		return l.headerValue(t, name)
	})
}

// placeKeys reads a parameter's keys that say where and how it is sent.
func (l *loader) placeKeys(t *table, tool *spec.Tool, p *spec.Param) {
	p.In = spec.Place(t.choice("in", "path", "query", "header", "body"))
	p.Explode, p.EncodeSlash, p.AllowSlash = t.switched("explode"), t.switched("encode_slash"), t.switched("allow_slash")
	p.WireName = t.word("wire_name")
	if t.has("wire_name") && p.WireName == "" {
		t.Errorf(t.posOf("wire_name"), "wire_name is blank; give it a value, or remove it")
	}
	if tool.SQL != "" || tool.Script != "" {
		for _, key := range []string{"in", "wire_name", "explode", "encode_slash"} {
			if t.has(key) {
				t.Errorf(t.posOf(key), "%s applies only to a tool with a path and a method; remove it", key)
			}
		}
		p.In = ""
		return
	}
	place, name := safeurl.PlaceOf(tool, p), safeurl.WireName(p)
	switch {
	case place == spec.InPath && !strings.Contains(tool.Path, "{"+name+"}"):
		t.Errorf(t.posOf("in"), "the path has no {%s}; add it, or change in", name)
	case place == spec.InHeader:
		if err := safeurl.CheckHeader(&l.Spec.Backend, tool, name); err != nil {
			t.Errorf(t.posOf("name"), "the header %q %v, so a parameter cannot set it; "+
				"remove the parameter, or give it another wire_name", name, err)
		}
	}
	if p.EncodeSlash && place != spec.InPath {
		t.Errorf(t.posOf("encode_slash"), "encode_slash applies only in the path, and %q is in the %s; remove it", p.Name, place)
	}
	if p.Explode && place != spec.InQuery && (place != spec.InBody || tool.Body != spec.FormBody) {
		t.Errorf(t.posOf("explode"), "explode applies only in the query or a form; "+
			"remove it, or set in = \"query\", or give the tool body = \"form\"")
	}
}

func (l *loader) checkHTTP(t *table, tool *spec.Tool, args *arguments) {
	if !t.has("method") {
		t.required("method")
	}
	if t.required("path") == "" {
		return
	}
	l.checkPath(t, tool, args)
	checkPlaces(t, tool, args)

	inBody := func(p spec.Param) bool { return safeurl.PlaceOf(tool, &p) == spec.InBody }
	hasBody := slices.ContainsFunc(tool.Params, inBody)
	if hasBody && tool.Body == "" && l.isLabelledAsForm(tool) {
		t.Warnf(t.posOf("method"), "tool %q sends JSON, but its Content-Type header says that it is a form; "+
			"to send a form, add body = \"form\" to the tool", tool.Name)
	}
	if !hasBody && tool.Body != "" && len(tool.Params) > 0 && !slices.Contains([]string{"POST", "PUT", "PATCH"}, tool.Method) {
		t.Warnf(t.posOf("body"), "the body is always empty, because a %s sends its parameters in the query; "+
			"give them in = \"body\", or remove body", tool.Method)
	}
}

// isLabelledAsForm reports whether the fixed Content-Type of a tool's requests is that of a form.
func (l *loader) isLabelledAsForm(tool *spec.Tool) (isForm bool) {
	for _, header := range slices.Concat(l.Spec.Backend.Headers, tool.Headers) {
		if strings.EqualFold(header.Name, "Content-Type") {
			isForm = strings.Contains(strings.ToLower(header.Value.Text), "x-www-form-urlencoded")
		}
	}
	return isForm
}

func (l *loader) checkPath(t *table, tool *spec.Tool, args *arguments) {
	path, query, _ := strings.Cut(tool.Path, "?")
	if strings.ContainsAny(query, "{}") {
		t.Errorf(t.posOf("path"), "a path's query is fixed text; remove the braces, since parameters join the query by themselves")
	}
	if safeurl.QuerySecrets(tool.Path) != nil {
		l.LiteralSecrets.Errorf(t.posOf("path"), "the path's query holds a secret, which would be copied into generated code; "+
			"move it to backend.auth.query_params, or if it is no secret, make it a parameter with a default")
	}
	sample, err := safeurl.Expand(path, func(name string) (string, error) {
		if safeurl.PathParam(tool, name) >= 0 {
			return "x", nil
		}
		fix := args.fix(name)
		if _, declared := args.index[name]; declared {
			fix = "the parameter of that name has another wire_name or in; change that, or the placeholder"
		}
		pos := t.within(t.node.byKey["path"], strings.Index(path, "{"+name+"}"))
		t.Errorf(pos, "placeholder {%s} has no parameter; %s", name, fix)
		return "x", nil
	})
	if err == nil {
		err = safeurl.CheckPath(sample + "?" + query)
	}
	if err != nil {
		t.Errorf(t.posOf("path"), "the path %v", err)
	}
}

// checkPlaces reports parameters that cannot be sent where the config puts them.
func checkPlaces(t *table, tool *spec.Tool, args *arguments) {
	type slot struct {
		place spec.Place
		name  string
	}
	taken := map[slot]diag.Position{}
	hasPayload := slices.ContainsFunc(tool.Params, func(p spec.Param) bool { return safeurl.IsPayload(tool, &p) })
	for i, p := range tool.Params {
		pos, place, kind := args.object.Body.Fields[i].Pos, safeurl.PlaceOf(tool, &p), p.Type.Kind
		switch isPayload := safeurl.IsPayload(tool, &p); {
		case place == spec.InPath && (kind == spec.Array || kind == spec.Object):
			t.Errorf(pos, "%q is sent in the path, so it cannot be an %s", p.Name, kind)
		case place != spec.InBody && kind == spec.Object && tool.Method != "":
			t.Errorf(pos, "%q is sent in the %s of a %s, so it cannot be an object; "+
				"declare its members as parameters, or set in = \"body\"", p.Name, place, tool.Method)
		case isPayload && tool.Body == spec.FormBody && cmp.Or(kind, spec.Object) != spec.Object:
			t.Errorf(pos, "\"body\" is the whole form, so it must be an object; to make it one field, add wire_name = \"body\"")
		case place == spec.InBody && hasPayload && !isPayload:
			t.Warnf(pos, "%q is not sent in a call that has \"body\", which is the whole payload; "+
				"to send both, give \"body\" wire_name = \"body\"", p.Name)
		}
		key := slot{place, safeurl.WireName(&p)}
		if place == spec.InHeader {
			key.name = strings.ToLower(key.name)
		}
		if earlier, ok := taken[key]; ok {
			t.Errorf(pos, "the parameter at %s is also sent as %q in the %s; change one wire_name",
				earlier.Brief(), safeurl.WireName(&p), place)
		}
		taken[key] = pos
	}
}
