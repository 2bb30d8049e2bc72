package adapter

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

func TestOnlyTheKindThatIsAskedForIsBuilt(t *testing.T) {
	var converted []string
	name := func(_ *runtime.Server, listing runtime.Listing) (string, error) {
		converted = append(converted, listing.Name)
		return listing.Name, nil
	}
	sdk := SDK[string, string, string]{Package: "sdk", Tool: name, Prompt: name, Resource: name}
	handler := func(context.Context, *runtime.Call) error { return nil }
	routers := []runtime.Router{{
		Tools:     []runtime.Tool{{Name: "tool", Group: "tools", Description: "Built.", Handler: handler}},
		Prompts:   []runtime.Prompt{{Name: "prompt", Group: "texts", Handler: handler}},
		Resources: []runtime.Resource{{URI: "files://a", Group: "texts", Handler: handler}},
	}}
	for _, c := range []struct {
		kind         runtime.Kind
		groups, want string
	}{
		{runtime.KindPrompt, "", "[prompt] <nil>"},
		{runtime.KindResource, "", "[files://a] <nil>"},
		{runtime.KindTool, "", "[tool] <nil>"},
		// A program gives the same options for each kind, so a group may have items of another kind only.
		{runtime.KindPrompt, "tools", "[] <nil>"},
		{runtime.KindPrompt, "tools texts", "[prompt] <nil>"},
		{runtime.KindTool, "texts", "[] <nil>"},
		{runtime.KindPrompt, "typo", `[] sdk: there is no group "typo"; the groups are ["texts" "tools"]`},
	} {
		converted = nil
		items, err := sdk.Only(runtime.Options{Groups: strings.Fields(c.groups)}, routers, c.kind)
		if got := fmt.Sprint(converted, err); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
		if err != nil || c.kind == runtime.KindTool {
			continue
		}
		for _, listing := range items.Server.Listings() {
			if strings.Contains(string(listing.JSON), "Built.") {
				t.Errorf("%+v: the server has the tool", c)
			}
		}
	}
}
