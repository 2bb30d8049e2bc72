package compile

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/shared/mcpapps"
	"github.com/mcpgen/mcpgen/internal/shared/uritemplate"
)

// checkApps warns of what would keep a host from showing an MCP App. They are only
// warnings, because the extension may grow, and another package may serve a page.
func (c *compiler) checkApps(pkg *model.Package) {
	var pages []*model.Resource
	for _, router := range allRouters(pkg) {
		for _, resource := range router.Resources {
			c.warnOfEach(resource.Pos, resource.AppProblems())
			if strings.HasPrefix(resource.URI, mcpapps.Scheme) {
				pages = append(pages, resource)
			}
		}
	}
	// A config's loader checks its own tools, at the place of their key.
	for _, router := range pkg.Routers {
		for _, tool := range router.Tools {
			c.warnOfEach(tool.Pos, tool.AppProblems())
			if strings.HasPrefix(tool.UI, mcpapps.Scheme) {
				c.checkPage(tool, pages)
			}
		}
	}
}

func (c *compiler) warnOfEach(pos diag.Position, problems []string) {
	for _, problem := range problems {
		c.Diagnostics.Warnf(pos, "%s", problem)
	}
}

func (c *compiler) checkPage(tool *model.Tool, pages []*model.Resource) {
	i := slices.IndexFunc(pages, func(page *model.Resource) bool { return servesURI(page, tool.UI) })
	if i >= 0 {
		if !mcpapps.IsPageType(pages[i].MIME) {
			c.Diagnostics.Warnf(tool.Pos, "a host cannot show %s, because its MIME type is %s; "+
				"serve it as an HTML page of the type %s", tool.UI, pages[i].MIME, mcpapps.PageType)
		}
		return
	}
	var uris []string
	for _, page := range pages {
		uris = append(uris, page.URI)
	}
	advice := `add //mcp:resource uri=` + tool.UI + ` file=PAGE.html, or, if another package serves it, ` +
		`replace ui= with meta={"ui":{"resourceUri":"` + tool.UI + `"}}`
	if closest := diag.Closest(tool.UI, uris); closest != "" {
		advice = diag.DidYouMean(closest)
	}
	c.Diagnostics.Warnf(tool.Pos, "a host cannot show %s, because this package has no such resource; %s", tool.UI, advice)
}

func servesURI(resource *model.Resource, uri string) bool {
	template, err := uritemplate.Parse(resource.URI)
	if err != nil || !resource.Template {
		return resource.URI == uri
	}
	_, matches := template.Match(uri)
	return matches
}
