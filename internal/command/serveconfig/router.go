package serveconfig

import (
	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/runtime"
)

// newRouter lists a config, with no handlers yet.
func newRouter(name string, compiled *compile.Result) runtime.Router {
	router := runtime.Router{Name: name}
	for _, profile := range compiled.Profiles {
		router.Profiles = append(router.Profiles, runtime.Profile(profile))
	}
	for _, tool := range compiled.Config.Tools {
		router.Tools = append(router.Tools, newTool(tool))
	}
	for _, prompt := range compiled.Config.Prompts {
		listed := runtime.Prompt{Name: prompt.Name, Description: prompt.Description}
		for _, a := range prompt.Arguments {
			listed.Arguments = append(listed.Arguments, runtime.Argument{Name: a.Name, Description: a.Description, Required: a.Required})
		}
		router.Prompts = append(router.Prompts, listed)
	}
	for _, r := range compiled.Config.Resources {
		router.Resources = append(router.Resources, runtime.Resource{URI: r.URI, Name: r.Name, Description: r.Description, MIMEType: r.MIME})
	}
	return router
}

func newTool(tool *compile.Tool) runtime.Tool {
	hints := tool.Hints
	listed := runtime.Tool{
		Name: tool.Name, Description: tool.Description, InputSchema: tool.Input.JSON.String(), Meta: tool.ListedMeta.String(),
		Annotations: runtime.Annotations{
			ReadOnly: hint(hints.ReadOnly), Destructive: hint(hints.Destructive),
			Idempotent: hint(hints.Idempotent), OpenWorld: hint(hints.OpenWorld),
		},
	}
	for _, p := range tool.Projections {
		listed.Projections = append(listed.Projections, runtime.Projection{Profile: runtime.Profile(p.Profile), InputSchema: p.Input.String()})
	}
	return listed
}

func hint(given *bool) runtime.Hint {
	switch {
	case given == nil:
		return runtime.HintUnset
	case *given:
		return runtime.HintTrue
	}
	return runtime.HintFalse
}
