// Package compile works out everything that a package or a config will serve: its
// schemas, their projections and its contract. Generated files, mcpserve and
// the commands that inspect a server all start from its result.
package compile

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/projection"
	"github.com/mcpgen/mcpgen/internal/schema"
	"github.com/mcpgen/mcpgen/runtime"
)

// Result is a compiled package.
type Result struct {
	Package  *model.Package
	Profiles []string // exact, portable, and those that the package adds
	Routers  []*Router
	Config   *Router // nil if there is no config
	Forms    []Form
}

// Router is a compiled model.Router.
type Router struct {
	model.RouterID
	Tools     []*Tool
	Prompts   []*Prompt
	Resources []*Resource
}

// Prompt is a prompt with its arguments as MCP lists them.
type Prompt struct {
	*model.Prompt
	Arguments []runtime.Argument
}

// Resource is a resource with the variables of its template.
type Resource struct {
	*model.Resource
	Variables []runtime.Argument
}

// Form is a form with its elicitation schema.
type Form struct {
	Type   *model.Type
	Schema *jsontree.Value
}

type compiler struct {
	schema.Checker
	profiles []string
	config   *model.Config // nil if there is none
	// typesValid is set once the types are known to give valid schemas.
	typesValid bool
}

// Check returns the mistakes that can be found without building a schema. It
// accepts a package that had parse errors, so that one run reports both kinds.
func Check(pkg *model.Package) diag.List { return check(pkg).Diagnostics }

func check(pkg *model.Package) *compiler {
	c := &compiler{config: pkg.Config}
	c.chooseProfiles(pkg)
	c.checkTypes(allRouters(pkg), pkg.Forms)
	c.typesValid = !c.Diagnostics.HasErrors()
	c.checkNames(allRouters(pkg))
	return c
}

func allRouters(pkg *model.Package) []*model.Router {
	if pkg.Config == nil || pkg.Config.Router == nil {
		return pkg.Routers
	}
	return append(slices.Clip(pkg.Routers), pkg.Config.Router)
}

// Package compiles pkg. With errors, the result must not be served or written.
func Package(pkg *model.Package) (*Result, diag.List) {
	c := check(pkg)
	c.checkApps(pkg)
	result := &Result{Package: pkg, Profiles: c.profiles}
	for i, router := range allRouters(pkg) {
		if i < len(pkg.Routers) {
			result.Routers = append(result.Routers, c.router(router))
		} else {
			result.Config = c.router(router)
		}
	}
	for _, form := range pkg.Forms {
		result.Forms = append(result.Forms, Form{Type: form.Type, Schema: schema.Form(form.Type)})
	}
	return result, c.Diagnostics
}

func (c *compiler) chooseProfiles(pkg *model.Package) {
	for _, name := range pkg.Profiles {
		if err := projection.CheckProfile(name); err != nil {
			c.Diagnostics.Errorf(pkg.Pos, "%v", err)
		}
		if name == projection.OpenAIStrict && pkg.Strict {
			c.Diagnostics.Errorf(pkg.Pos, "the profile %s has hosts send null for absent fields, which strict refuses; "+
				"remove one of the two", name)
		}
	}
	c.profiles = slices.DeleteFunc(projection.Profiles(), func(name string) bool {
		return name != projection.Exact && name != projection.Portable && !slices.Contains(pkg.Profiles, name)
	})
}

func (c *compiler) checkTypes(routers []*model.Router, forms []*model.Form) {
	check := func(h *model.Handler) {
		c.Type(h.Args)
		c.Type(h.Value)
	}
	for _, router := range routers {
		for _, tool := range router.Tools {
			check(&tool.Handler)
		}
		for _, prompt := range router.Prompts {
			check(&prompt.Handler)
		}
		for _, resource := range router.Resources {
			check(&resource.Handler)
		}
	}
	for _, form := range forms {
		c.Type(form.Type)
	}
	c.Finish()
}

// checkNames reports names that are used twice. A package's routers are
// usually served together, so their names must differ too. The exception is a
// router from router=, whose tools may be variants of those in another.
func (c *compiler) checkNames(routers []*model.Router) {
	type claim struct{ routerName, what, name string }
	first := map[claim]diag.Position{}
	statusTools := map[string]bool{}
	for _, router := range routers {
		take := func(what, name string, pos diag.Position) {
			key := claim{router.Name, what, name}
			if earlier, taken := first[key]; taken && name != "" {
				cause := ""
				if statusTools[name] {
					cause = ", as task=poll adds a tool of that name"
				}
				c.Diagnostics.Errorf(pos, "the %s %q is already used at %s%s; change one of them",
					what, name, earlier.Brief(), cause)
				return
			}
			first[key] = pos
		}
		for _, tool := range router.Tools {
			for _, name := range append([]string{tool.Name}, tool.Aliases...) {
				take("tool name", name, tool.Pos)
			}
			for _, name := range statusNames(tool) {
				statusTools[name] = true
				take("tool name", name, tool.Pos)
			}
		}
		for _, prompt := range router.Prompts {
			take("prompt name", prompt.Name, prompt.Pos)
		}
		for _, resource := range router.Resources {
			take("resource URI", resource.URI, resource.Pos)
		}
	}
}

func (c *compiler) router(router *model.Router) *Router {
	compiled := &Router{RouterID: router.RouterID}
	for _, tool := range router.Tools {
		compiledTool := c.tool(tool)
		compiled.Tools = append(compiled.Tools, compiledTool)
		if tool.Task == model.TaskPoll {
			compiled.Tools = append(compiled.Tools, c.statusTool(compiledTool))
		}
	}
	for _, prompt := range router.Prompts {
		compiled.Prompts = append(compiled.Prompts, &Prompt{prompt, arguments(prompt.Handler.Args)})
	}
	for _, resource := range router.Resources {
		compiled.Resources = append(compiled.Resources, &Resource{resource, arguments(resource.Handler.Args)})
	}
	return compiled
}

func arguments(args *model.Type) []runtime.Argument {
	root := schema.Input(args).JSON
	var list []runtime.Argument
	for _, property := range root.Get("properties").Members() {
		argument := runtime.Argument{
			Name:        property.Key,
			Title:       property.Value.Get("title").Text(),
			Description: property.Value.Get("description").Text(),
			Required:    slices.Contains(root.Get("required").Strings(), property.Key),
		}
		values := property.Value.Get("enum")
		if values == nil {
			values = property.Value.Get("examples")
		}
		for _, value := range values.Items() {
			if value.Kind() != jsontree.Null {
				argument.Values = append(argument.Values, schema.Plain(value))
			}
		}
		if schemadoc.HasType(property.Value, "boolean") {
			argument.Values = []string{"true", "false"}
		}
		list = append(list, argument)
	}
	return list
}
