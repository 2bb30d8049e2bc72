package openapi

import (
	"cmp"
	"fmt"
	"mime"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
)

const (
	jsonType = "application/json"
	formType = "application/x-www-form-urlencoded"
)

// readParameters adds the path item's parameters and the operation's own, which replace those of the same name.
func (o *operation) readParameters() error {
	var declared []*jsontree.Value
	index := map[[2]string]int{}
	for _, entry := range slices.Concat(o.item.Get("parameters").Items(), o.Get("parameters").Items()) {
		p, err := o.doc.object(entry, "a parameter")
		if err != nil {
			return err
		}
		name, in := scalarText(p.Get("name")), p.Get("in").Text()
		if name == "" || !slices.Contains([]string{inPath, inQuery, inHeader, inCookie}, in) {
			return o.doc.errorf(p, `a parameter needs a "name", and an "in" of path, query, header or cookie`)
		}
		if err := o.doc.expect(p, jsontree.Bool, "required", "explode"); err != nil {
			return err
		}
		if in == inHeader {
			name = strings.ToLower(name)
		}
		if i, ok := index[[2]string{in, name}]; ok {
			declared[i] = p
			continue
		}
		index[[2]string{in, name}], declared = len(declared), append(declared, p)
	}
	for _, p := range declared {
		if err := o.readParameter(p); err != nil {
			return err
		}
	}
	_, _ = safeurl.Expand(o.path, func(name string) (string, error) { // loading the config reports a stray brace
		if _, ok := index[[2]string{inPath, name}]; !ok {
			index[[2]string{inPath, name}] = -1
			o.warnf(o.Value, "the path has {%s} but no such parameter, so it is taken to be a string", name)
			o.params = append(o.params, &param{wireName: name, in: inPath, required: true, schema: anyString()})
		}
		return "", nil
	})
	return nil
}

func anyString() schema { return schema{Value: jsontree.MustParse(`{"type":"string"}`)} }

func (o *operation) readParameter(source *jsontree.Value) error {
	p := param{wireName: scalarText(source.Get("name")), in: source.Get("in").Text()}
	p.description = prose(source.Get("description"))
	p.required = source.Get("required").IsTrue() || p.in == inPath
	switch placeholder := "{" + p.wireName + "}"; {
	case o.auth.sends(p.in, p.wireName):
		return nil
	case p.in == inCookie:
		return o.leaveOut(&p, source, "a tool cannot send a cookie")
	case p.in == inHeader && o.auth.refuses(p.wireName):
		o.warnf(source, "the header %q is left out, because a model may not set it; "+
			"if the API needs it, add it under [backend.auth] or the tool's headers", p.wireName)
		return nil
	case p.in == inPath && !strings.Contains(o.path, placeholder):
		o.warnf(source, "the parameter %q is left out, because the path has no %s", p.wireName, placeholder)
		return nil
	}
	if content := source.Get("content").Members(); len(content) > 0 {
		return o.addEncoded(p, content[0])
	}
	var err error
	if p.schema, err = o.schema(source.Get("schema")); err != nil {
		return err
	}
	p.schema = withoutNull(p.schema)
	if source.Get("deprecated").IsTrue() {
		p.schema.Set("deprecated", jsontree.NewBool(true))
	}
	return o.addStyled(p, source, 0)
}

// addEncoded adds a parameter whose value is a document of some media type, which the model writes as a string.
func (o *operation) addEncoded(p param, content jsontree.Member) error {
	s, err := o.schema(content.Value.Get("schema"))
	if err != nil {
		return err
	}
	p.description = joinSentences(p.description, fmt.Sprintf("Give %s text with the schema %s", content.Key, s.selfContained()))
	p.schema = anyString()
	o.params = append(o.params, &p)
	return nil
}

// leaveOut handles a parameter that cannot be sent. The operation can do without an optional one.
func (o *operation) leaveOut(p *param, at *jsontree.Value, reason string) error {
	if p.required {
		return o.doc.errorf(at, "it requires %q, and %s", p.wireName, reason)
	}
	o.warnf(at, "the optional parameter %q is left out, because %s", p.wireName, reason)
	return nil
}

var separators = map[string]string{"spaceDelimited": "spaces", "pipeDelimited": `"|"`}

// addStyled adds a parameter that is encoded by the "style" and "explode" keys of encoding.
func (o *operation) addStyled(p param, encoding *jsontree.Value, depth int) error {
	style := encoding.Get("style").Text()
	hasKeys := p.in == inQuery || p.in == inBody
	explode := encoding.Get("explode").IsTrue() || !encoding.Has("explode") && cmp.Or(style, "form") == "form"
	isArray := canBe(p.schema, "array")
	switch {
	case canBe(p.schema, "object") && hasKeys && (explode || style == "deepObject"):
		return o.addMembers(p, encoding, depth)
	case canBe(p.schema, "object"), isArray && canBe(p.schema.inner(p.schema.Get("items")), "object"):
		return o.leaveOut(&p, encoding, "a tool cannot send an object in that style")
	case isArray && (p.in == inPath || separators[style] != "" && !explode):
		if p.in == inPath && cmp.Or(style, "simple") != "simple" {
			return o.leaveOut(&p, encoding, "a tool cannot send a list in the style "+style)
		}
		p.description = joinSentences(p.description, "Separate the values with "+cmp.Or(separators[style], "commas")+".")
		p.schema = anyString()
	case isArray && style == "deepObject":
		p.wireName, p.explode = p.wireName+"[]", true
	case isArray:
		p.explode = hasKeys && explode
	case !schemadoc.IsTyped(p.schema.Value) && !schemadoc.HasAny(p.schema.Value, "enum", "const"):
		p.schema.Set("type", jsontree.NewString("string"))
	}
	if prefix := map[string]string{"label": ".", "matrix": ";" + p.wireName + "="}[style]; p.in == inPath {
		placeholder := "{" + p.wireName + "}"
		o.path = strings.ReplaceAll(o.path, placeholder, prefix+placeholder)
	}
	o.params = append(o.params, &p)
	return nil
}

// addMembers adds a parameter for each member of an object in a query or a form,
// since each is sent as a key of its own: status=open, or filter[status]=open.
func (o *operation) addMembers(object param, encoding *jsontree.Value, depth int) error {
	const maxMemberDepth = 4 // ends a cycle of references
	members := object.schema.Get("properties").Members()
	if len(members) == 0 {
		return o.leaveOut(&object, encoding, "the keys of the object are not listed")
	}
	if depth == maxMemberDepth {
		return o.leaveOut(&object, encoding, "it is nested too deeply")
	}
	required := schemadoc.SetOf(object.schema.Get("required").Strings())
	for _, m := range members {
		p := param{wireName: m.Key, in: object.in, required: object.required && required[m.Key]}
		p.schema = withoutNull(object.schema.inner(m.Value))
		if encoding.Get("style").Text() == "deepObject" {
			p.wireName = object.wireName + "[" + m.Key + "]"
		}
		if err := o.spend(len(p.wireName) + len(p.schema.String())); err != nil {
			return err
		}
		if m.Key == "" || o.auth.sends(p.in, p.wireName) {
			continue
		}
		if err := o.addStyled(p, encoding, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// readBody adds the parameters of the request's body.
func (o *operation) readBody() error {
	if !o.Has("requestBody") {
		return nil
	}
	body, err := o.doc.object(o.Get("requestBody"), "a request body")
	if err != nil {
		return err
	}
	if err := o.doc.expect(body, jsontree.Bool, "required"); err != nil {
		return err
	}
	offered := schemadoc.Keys(body.Get("content"))
	if len(offered) == 0 {
		return o.doc.errorf(body, `its request body has no "content"`)
	}
	best := slices.MaxFunc(offered, func(a, b string) int { return cmp.Compare(preference(a), preference(b)) })
	if preference(best) == 0 {
		return o.doc.errorf(body, "its body is %s, and a tool can only send JSON or a form", strings.Join(offered, " or "))
	}
	content := body.Get("content").Get(best)
	s, err := o.schema(content.Get("schema"))
	if err != nil {
		return err
	}
	mediaType, options, _ := mime.ParseMediaType(best) // preference has checked it
	if mediaType == formType {
		o.body = "form"
		return o.addForm(withoutNull(s), content)
	}
	if strings.HasSuffix(mediaType, "+json") && !strings.Contains(mediaType, "*") {
		o.contentType = mime.FormatMediaType(mediaType, options)
	}
	o.addJSON(s, body)
	return nil
}

// preference ranks a body's media types. It is 0 for those that a tool cannot send.
func preference(contentType string) int {
	mediaType, _, err := mime.ParseMediaType(contentType)
	switch {
	case err != nil:
		return 0
	case mediaType == jsonType:
		return 4
	case strings.HasSuffix(mediaType, "+json"):
		return 3
	case mediaType == formType:
		return 2
	case mediaType == "*/*" || mediaType == "application/*":
		return 1
	}
	return 0
}

// addJSON adds a parameter for each member of a JSON body. If separate parameters
// could not express the body, such as a list, a map or a union, it adds a single one.
func (o *operation) addJSON(s schema, body *jsontree.Value) {
	object, isRequired := withoutNull(s), body.Get("required").IsTrue()
	if !isRecord(object.Value) {
		if s.Kind() != jsontree.Object {
			s = object
		}
		description := prose(body.Get("description"))
		o.params = append(o.params, &param{in: inBody, description: description, required: isRequired, schema: s})
		return
	}
	if isRequired {
		o.body = "json" // so that {} is sent when no member is given
	}
	required := schemadoc.SetOf(object.Get("required").Strings())
	for _, m := range object.Get("properties").Members() {
		member := object.inner(m.Value)
		if m.Value.Kind() != jsontree.Object {
			member = member.unfolded()
		}
		if !m.Value.IsFalse() {
			o.params = append(o.params, &param{wireName: m.Key, in: inBody, required: required[m.Key], schema: member})
		}
	}
}

// isRecord reports whether a schema is an object with listed members, and no rule that ties them together.
func isRecord(s *jsontree.Value) bool {
	members := schemadoc.ByKey(s.Get("properties"))
	// With no members listed, an object is a map, even if it does not say so.
	isMap := !s.Get("additionalProperties").IsFalse() && (s.Has("additionalProperties") || len(members) == 0)
	if isMap || members[""] != nil {
		return false
	}
	rest := schemadoc.Without(s, "type", "properties", "required", "additionalProperties")
	return !slices.ContainsFunc(schemadoc.Keys(rest), schemadoc.Constrains) &&
		!slices.ContainsFunc(s.Get("required").Strings(), func(name string) bool { return members[name] == nil })
}

func (o *operation) addForm(s schema, content *jsontree.Value) error {
	if !s.Has("properties") || hasBranches(s.Value) {
		return o.doc.errorf(content, "its form does not have one fixed list of fields")
	}
	required := schemadoc.SetOf(s.Get("required").Strings())
	for _, m := range s.Get("properties").Members() {
		p := param{wireName: m.Key, in: inBody, required: required[m.Key], schema: withoutNull(s.inner(m.Value))}
		encoding := cmp.Or(content.Get("encoding").Get(m.Key), content)
		isArray := canBe(p.schema, "array")
		hasObjects := canBe(p.schema, "object") || isArray && canBe(p.schema.inner(p.schema.Get("items")), "object")
		switch {
		case m.Key == "":
			o.warnf(content, "a form field with no name is left out")
		case hasObjects && !schemadoc.HasAny(encoding, "style", "explode"):
			// With no style, OpenAPI sends an object as JSON text, and so does a tool.
			p.explode = isArray
			o.params = append(o.params, &p)
		default:
			if err := o.addStyled(p, encoding, 0); err != nil {
				return err
			}
		}
	}
	return nil
}
