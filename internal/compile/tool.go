package compile

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/projection"
	"github.com/mcpgen/mcpgen/internal/schema"
	"github.com/mcpgen/mcpgen/runtime"
)

// Tool is a tool with its schemas.
type Tool struct {
	*model.Tool
	Input  schema.Schema
	Output schema.Schema // its JSON is nil if the result is not structured
	// Projections has an entry for each generated profile that changes a schema.
	Projections []Projection
	// ListedMeta is Meta with the link to the tool's UI, or nil.
	ListedMeta *jsontree.Value
	// Headers are the arguments marked x-mcp-header.
	Headers []runtime.Header
}

// Projection is a tool's schemas under one profile. A schema is nil if the profile leaves it as it is.
type Projection struct {
	Profile       string
	Input, Output *jsontree.Value
}

func (c *compiler) tool(tool *model.Tool) *Tool {
	compiled := &Tool{Tool: tool, Input: schema.Input(tool.Handler.ListedArgs()), ListedMeta: listedMeta(tool)}
	c.addParamSchemas(compiled)
	if tool.Handler.Result == model.ResultValue && !tool.TextOutput {
		compiled.Output = schema.Output(&tool.Handler)
	}
	if tool.Task == model.TaskPoll {
		makePolled(compiled)
	}
	if !c.typesValid {
		return compiled
	}
	for _, exact := range []*jsontree.Value{compiled.Input.JSON, compiled.Output.JSON} {
		if exact != nil {
			c.Schema(exact, tool.Pos)
		}
	}
	compiled.Headers = headers(compiled.Input.JSON, nil)
	c.project(compiled)
	return compiled
}

func (c *compiler) project(tool *Tool) {
	ifChanged := func(projected, exact *jsontree.Value) *jsontree.Value {
		if projected.String() == exact.String() {
			return nil
		}
		return projected
	}
	projector := projection.NewProjector(tool.Input.JSON, tool.Output.JSON)
	for _, profile := range c.profiles {
		projected, err := projector.Project(profile)
		if err != nil {
			c.Diagnostics.Errorf(tool.Pos, "%v", err)
			continue
		}
		if profile == projection.OpenAIStrict && projected.Fallback == "" && tool.Handler.Args != nil {
			c.warnOfRefusedNulls(tool, tool.Handler.Args, map[*model.Type]bool{})
		}
		p := Projection{profile, ifChanged(projected.Input, tool.Input.JSON), ifChanged(projected.Output, tool.Output.JSON)}
		if p.Input != nil || p.Output != nil {
			tool.Projections = append(tool.Projections, p)
		}
	}
}

// warnOfRefusedNulls warns of each json= schema that has an optional property.
// Under openai-strict a host sends null to leave a property out, and a json= schema
// would refuse that null.
func (c *compiler) warnOfRefusedNulls(tool *Tool, t *model.Type, seen map[*model.Type]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	if t.Keywords.JSON == nil {
		for _, child := range t.Children() {
			c.warnOfRefusedNulls(tool, child, seen)
		}
		return
	}
	if name, found := optionalNonNull(t.Keywords.JSON); found {
		c.Diagnostics.Warnf(t.Keywords.Pos, "under %s, a host leaves %q out of a call to %s by sending null, "+
			"which this json= schema refuses; require that property, or let it be null with \"default\":null",
			projection.OpenAIStrict, name, tool.Name)
	}
}

func optionalNonNull(root *jsontree.Value) (name string, found bool) {
	schemadoc.WalkWhile(root, func(n *schemadoc.Node) bool {
		if n.Negates() {
			return false
		}
		for _, optional := range schemadoc.Optional(n.Schema) {
			if !found && !model.AllowsNull(n.Schema.Get("properties").Get(optional)) {
				name, found = optional, true
			}
		}
		return !found
	})
	return name, found
}

func listedMeta(tool *model.Tool) *jsontree.Value {
	if tool.UI == "" {
		return tool.Meta
	}
	orEmpty := func(object *jsontree.Value) *jsontree.Value {
		if object.Kind() != jsontree.Object {
			return jsontree.NewObject()
		}
		return object.Clone()
	}
	ui := orEmpty(tool.Meta.Get("ui")).Set("resourceUri", jsontree.NewString(tool.UI))
	return orEmpty(tool.Meta).Set("ui", ui)
}

func headers(object *jsontree.Value, path []string) []runtime.Header {
	var found []runtime.Header
	for _, property := range object.Get("properties").Members() {
		path := append(slices.Clip(path), property.Key)
		if name := property.Value.Get("x-mcp-header").Text(); name != "" {
			found = append(found, runtime.Header{Name: name, Path: path})
		}
		found = append(found, headers(property.Value, path)...)
	}
	return found
}
