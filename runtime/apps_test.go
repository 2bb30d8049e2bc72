package runtime_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

func TestMetaAndIconsOfResourcesAndPrompts(t *testing.T) {
	const meta, icons = `{"ui":{"prefersBorder":true}}`, `[{"src":"data:,x"}]`
	spaced := strings.ReplaceAll(meta, ":", ":\n")
	app := runtime.Router{
		Prompts: []runtime.Prompt{{Name: "first", Meta: spaced, Icons: icons, Handler: echo}},
		Resources: []runtime.Resource{
			{URI: "ui://page", Meta: spaced, Icons: icons, Handler: echo},
			{URI: "ui://pages/{name}", Meta: spaced, Icons: icons, Handler: blob("\x00")},
		},
	}
	everywhere(t, revisions, func(t *testing.T, connect connector, revision string) {
		c := connect(t, newServer(t, runtime.Options{}, app), revision)
		wantMeta, wantIcons := c.since("2025-06-18", meta, ""), c.since(legacy, icons, "")
		for method, list := range map[string]string{
			"prompts/list": "prompts", "resources/list": "resources", "resources/templates/list": "resourceTemplates",
		} {
			c.request(method, "").want(t, "result."+list+".0._meta", wantMeta, "result."+list+".0.icons", wantIcons)
		}
		c.request("resources/read", `"uri":"ui://page"`).want(t, "result.contents.0._meta", wantMeta)
		c.request("resources/read", `"uri":"ui://pages/a"`).want(t, "result.contents.0._meta", wantMeta)
		c.request("resources/read", `"uri":"test://guide"`).want(t, "result.contents.0._meta", "")
	})
}

func TestAppsAreDeclaredOnlyWithAPage(t *testing.T) {
	t.Parallel()
	app := runtime.Router{Resources: []runtime.Resource{{URI: "ui://page", Handler: echo}}}
	for _, revision := range revisions {
		c := pipeClient(t, newServer(t, runtime.Options{}, app), revision)
		method, params := c.since(modern, "server/discover", "initialize"), `"protocolVersion":"`+revision+`"`
		c.request(method, params).
			want(t, "result.capabilities.extensions", c.since("2025-06-18", `{"io.modelcontextprotocol/ui":{}}`, ""))
		pipeClient(t, newServer(t, runtime.Options{}), revision).request(method, params).
			want(t, "result.capabilities.extensions", "")
	}
}

func TestAHandlerKnowsWhetherTheClientShowsApps(t *testing.T) {
	t.Parallel()
	server := newServer(t, runtime.Options{}, tools(tool("shows", func(ctx context.Context, call *runtime.Call) error {
		call.SetText(fmt.Sprint(runtime.RequestFrom(ctx).Client().Apps))
		return nil
	})))
	const declares = `{"extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":[%q]}},"padding":%q}`
	for capabilities, want := range map[string]string{
		"{}":                                   "false",
		fmt.Sprintf(declares, "text/html", ""): "false",
		fmt.Sprintf(declares, "text/html; profile=mcp-app", ""):                       "true",
		fmt.Sprintf(declares, "text/html;profile=mcp-app", strings.Repeat("x", 2000)): "true",
	} {
		connectAs(t, server, legacy, capabilities).call("shows", "{}").want(t, firstText, want)
		connectAs(t, server, modern, capabilities).call("shows", "{}").want(t, firstText, want)
	}
}

func TestBrokenMetaOrIconsStopTheServer(t *testing.T) {
	t.Parallel()
	for want, router := range map[string]runtime.Router{
		"its Meta must be a JSON object": {Prompts: []runtime.Prompt{{Name: "a", Meta: "[]", Handler: echo}}},
		"its Icons is not valid JSON":    {Resources: []runtime.Resource{{URI: "a://{b}", Icons: "[", Handler: echo}}},
	} {
		if _, err := runtime.NewServer(runtime.Options{}, router); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
