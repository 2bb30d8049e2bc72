package compile

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/schema"
)

// Contract returns what the package lists under the exact profile.
func (r *Result) Contract() *contract.Contract {
	routers := slices.Clone(r.Routers)
	if r.Config != nil {
		routers = append(routers, r.Config)
	}
	c := &contract.Contract{}
	for _, router := range routers {
		for _, tool := range router.Tools {
			entry := r.toolEntry(tool)
			entry.JSON.Set("router", text(router.Name))
			c.Tools = append(c.Tools, entry)
		}
		for _, prompt := range router.Prompts {
			c.Prompts = append(c.Prompts, contract.Entry{JSON: prompt.listed(), Pos: prompt.Pos})
		}
		for _, resource := range router.Resources {
			list, uriKey := &c.Resources, "uri"
			if resource.Template {
				list, uriKey = &c.ResourceTemplates, "uriTemplate"
			}
			listed := listedInfo(resource.Info).Set(uriKey, text(resource.URI)).Set("mimeType", text(resource.MIME))
			listed.Set("icons", resource.Icons).Set("_meta", resource.Meta)
			*list = append(*list, contract.Entry{JSON: listed, Pos: resource.Pos})
		}
	}
	return c
}

// text returns s as JSON, or nil if it is empty, which leaves its key out.
func text(s string) *jsontree.Value {
	if s == "" {
		return nil
	}
	return jsontree.NewString(s)
}

func listedInfo(info model.Info) *jsontree.Value {
	return jsontree.NewObject().Set("name", text(info.Name)).Set("title", text(info.Title)).
		Set("description", text(info.Description))
}

func (r *Result) toolEntry(tool *Tool) contract.Entry {
	listed := listedInfo(tool.Info).
		Set("inputSchema", tool.Input.JSON).
		Set("outputSchema", tool.Output.JSON).
		Set("annotations", tool.annotations()).
		Set("icons", tool.Icons).
		Set("_meta", tool.ListedMeta)
	if len(tool.Aliases) > 0 {
		listed.Set("aliases", jsontree.NewStrings(tool.Aliases...))
	}
	if len(tool.Scopes) > 0 {
		listed.Set("scopes", jsontree.NewStrings(tool.Scopes...))
	}
	if tool.Task != model.TaskPollStatus {
		listed.Set("task", text(string(tool.Task)))
	}
	view := &tool.Handler.View
	if view.Select != nil && tool.TextOutput {
		listed.Set("select", jsontree.NewStrings(view.Select...))
	}
	if view.Budget > 0 {
		listed.Set("budget", jsontree.NewInt(view.Budget))
	}
	places := map[string]diag.Position{}
	addPlaces(places, "/inputSchema", tool.Input)
	addPlaces(places, "/outputSchema", tool.Output)
	return contract.Entry{
		JSON: listed, Pos: tool.Pos, Places: places, Profiles: r.Profiles,
		Silenced: slices.Concat(r.Package.Silenced, tool.Silenced),
	}
}

func addPlaces(places map[string]diag.Position, prefix string, s schema.Schema) {
	if s.JSON == nil {
		return
	}
	schemadoc.Walk(s.JSON, func(node *schemadoc.Node) {
		if pos, known := s.Places[node.Schema]; known {
			places[prefix+node.Pointer()] = pos
		}
	})
}

func (t *Tool) annotations() *jsontree.Value {
	hint := func(value *bool) *jsontree.Value {
		if value == nil {
			return nil
		}
		return jsontree.NewBool(*value)
	}
	annotations := jsontree.NewObject().
		Set("title", text(t.Title)).
		Set("readOnlyHint", hint(t.Hints.ReadOnly)).
		Set("destructiveHint", hint(t.Hints.Destructive)).
		Set("idempotentHint", hint(t.Hints.Idempotent)).
		Set("openWorldHint", hint(t.Hints.OpenWorld))
	if len(annotations.Members()) == 0 {
		return nil
	}
	return annotations
}

func (p *Prompt) listed() *jsontree.Value {
	listed := listedInfo(p.Info)
	if len(p.Arguments) > 0 {
		listed.Set("arguments", jsontree.NewArray())
	}
	for _, a := range p.Arguments {
		argument := listedInfo(model.Info{Name: a.Name, Title: a.Title, Description: a.Description})
		listed.Get("arguments").Append(argument.Set("required", jsontree.NewBool(a.Required)))
	}
	return listed.Set("icons", p.Icons).Set("_meta", p.Meta)
}
