package runtime

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/shared/mcpheader"
	"github.com/mcpgen/mcpgen/internal/shared/uritemplate"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

// prepare checks an entry, and parses what requests will need of it.
func (e *entry) prepare(check *fieldChecker) (err error) {
	switch {
	case e.Name == "":
		return errors.New("it has no name")
	case e.handler == nil:
		return errors.New("it has no handler")
	case e.Tool != nil:
		return prepareTool(e.Tool, check)
	case e.Prompt != nil:
		return check.metaAndIcons(e.Prompt.Meta, e.Prompt.Icons)
	case strings.Contains(e.Name, "{"):
		e.template, err = uritemplate.Parse(e.Name)
	}
	return cmp.Or(err, check.metaAndIcons(e.Resource.Meta, e.Resource.Icons))
}

// prepareTool checks the tool's JSON, which lists copy as it is. One broken
// schema would make the whole list unreadable.
func prepareTool(tool *Tool, check *fieldChecker) error {
	err := cmp.Or(
		check.schema("InputSchema", tool.InputSchema), check.schema("OutputSchema", tool.OutputSchema),
		check.metaAndIcons(tool.Meta, tool.Icons),
	)
	for _, p := range tool.Projections {
		err = cmp.Or(err,
			check.schema("projected InputSchema", p.InputSchema), check.schema("projected OutputSchema", p.OutputSchema))
	}
	if err == nil && tool.Headers == nil && strings.Contains(tool.InputSchema, mcpheader.Keyword) {
		tool.Headers, err = findHeaders(tool.InputSchema)
	}
	return err
}

// fieldChecker checks the fields of tools, prompts and resources that hold JSON.
type fieldChecker struct{ syntax rawjson.Checker }

func (c *fieldChecker) schema(field, text string) error {
	return c.json(field, text, `have "type":"object"`, func(v rawjson.Value) bool {
		return string(v.Get("type").Text()) == "object"
	})
}

func (c *fieldChecker) metaAndIcons(meta, icons string) error {
	return cmp.Or(
		c.json("Meta", meta, "be a JSON object", rawjson.Value.IsObject),
		c.json("Icons", icons, "be a JSON array", rawjson.Value.IsArray),
	)
}

// json checks an optional field. must describes what suits tests.
func (c *fieldChecker) json(field, text, must string, suits func(rawjson.Value) bool) error {
	if text == "" {
		return nil
	}
	value, err := c.syntax.Check(text)
	if err != nil {
		return fmt.Errorf("its %s is not valid JSON: %w", field, err)
	}
	if !suits(value) {
		return fmt.Errorf("its %s must %s", field, must)
	}
	return nil
}

// findHeaders returns the properties of an input schema that are marked
// x-mcp-header. It refuses the marks for which an HTTP client must drop the tool.
func findHeaders(schema string) ([]Header, error) {
	search := headerSearch{marks: mcpheader.Set[rawjson.Value]{}}
	err := search.visit(bytes.TrimSpace([]byte(schema)), nil, "")
	return search.found, err
}

type headerSearch struct {
	marks mcpheader.Set[rawjson.Value]
	found []Header
}

// visit searches a schema at a path of properties. under is the first keyword
// other than properties on the way to it, or "".
func (s *headerSearch) visit(schema rawjson.Value, path []string, under string) error {
	var err error
	if name := schema.Get(mcpheader.Keyword); name != nil {
		err = s.add(name, schema.Get("type").Str(), path, under)
	}
	for key, value := range schema.Members() {
		switch keyword := string(key); keyword {
		case "properties":
			for name, property := range value.Members() {
				err = cmp.Or(err, s.visit(property, append(slices.Clip(path), string(name)), under))
			}
		case "$defs", "definitions", "patternProperties", "dependentSchemas", "dependencies":
			for _, subschema := range value.Members() {
				err = cmp.Or(err, s.visit(subschema, path, cmp.Or(under, keyword)))
			}
		case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
			"unevaluatedProperties", "propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			// The value is one schema or a list of them, and visit ignores a list.
			for _, subschema := range append(slices.Collect(value.Items()), value) {
				err = cmp.Or(err, s.visit(subschema, path, cmp.Or(under, keyword)))
			}
		}
	}
	return err
}

func (s *headerSearch) add(name rawjson.Value, jsonType string, path []string, under string) error {
	problem, _ := s.marks.Add(mcpheader.Mark{Name: name.Str(), Type: jsonType, Indirect: under != ""}, name)
	switch problem {
	case mcpheader.BadName:
		return fmt.Errorf("the x-mcp-header %s is not a header's name; use ASCII letters, digits and hyphens", name)
	case mcpheader.BadType:
		return fmt.Errorf(`the x-mcp-header %s can mirror only a string, an integer or a boolean; `+
			`give the property exactly one of those as its "type"`, name)
	case mcpheader.Indirect:
		return fmt.Errorf("the x-mcp-header %s is under %s, so clients would drop the tool; "+
			"move it to a property that is reached through properties alone", name, under)
	case mcpheader.Duplicate:
		return fmt.Errorf("the x-mcp-header %s is used twice; rename one", name)
	case mcpheader.None:
	}
	s.found = append(s.found, Header{Name: name.Str(), Path: path})
	return nil
}

// checkGroups refuses a wanted group that none of the routers has.
func checkGroups(wanted []string, routers []Router) error {
	if len(wanted) == 0 {
		return nil
	}
	groups := map[string]bool{}
	for i := range routers {
		for _, e := range newEntries(&routers[i]) {
			groups[e.Group] = true
		}
	}
	delete(groups, "")
	for _, group := range wanted {
		if !groups[group] {
			return fmt.Errorf("there is no group %q; the groups are %q", group, slices.Sorted(maps.Keys(groups)))
		}
	}
	return nil
}

func (c *catalog) checkProfile(profile Profile) error {
	if !slices.Contains(allProfiles(), profile) {
		return fmt.Errorf("there is no profile %s; the profiles are %q", quote(string(profile)), allProfiles())
	}
	if router, ok := c.lacking[profile]; ok {
		return fmt.Errorf("%s was not generated for the profile %q; add //mcp:package profiles=%s and run go generate",
			router, profile, profile)
	}
	return nil
}
