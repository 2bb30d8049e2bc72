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
		router.Tools = append(router.Tools, tool.Listing())
	}
	for _, prompt := range compiled.Config.Prompts {
		router.Prompts = append(router.Prompts, prompt.Listing())
	}
	for _, resource := range compiled.Config.Resources {
		router.Resources = append(router.Resources, resource.Listing())
	}
	return router
}
