package runtime_test

import (
	"context"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
)

func TestMediaAlwaysHasAType(t *testing.T) {
	t.Parallel()
	png := []byte("\x89PNG\r\n\x1a\n")
	untyped := giving(runtime.NewResult(runtime.Image{Data: png}, runtime.Audio{Data: []byte("ID3")},
		runtime.EmbeddedResource{URI: "test://a", Blob: png}, runtime.EmbeddedResource{URI: "test://b", Text: "b"}))
	server := newServer(t, runtime.Options{}, tools(tool("untyped", untyped)))
	connectPipe(t, server, modern).call("untyped", "{}").
		want(t, "result.content.0.mimeType", "image/png", "result.content.1.mimeType", "audio/mpeg",
			"result.content.2.resource.mimeType", "image/png", "result.content.3.resource.mimeType", "text/plain")
	connectPipe(t, server, "2024-11-05").call("untyped", "{}").want(t, "result.content.1.text", "~3 bytes of audio/mpeg audio")
}

func TestSVGIsToldFromText(t *testing.T) {
	t.Parallel()
	for data, want := range map[string]string{
		`<svg/>`: "image/svg+xml",
		"\ufeff<?xml version=\"1.0\"?>\n<!-- a > b -->\n<!DOCTYPE svg [<!ENTITY a \"b\">]>\n<svg\nwidth=\"1\"/>": "image/svg+xml",
		`<!DOCTYPE html><html><svg/></html>`: "text/html; charset=utf-8",
		`<?xml version="1.0"?><svgs/>`:       "text/xml; charset=utf-8",
		`<?xml`:                              "text/xml; charset=utf-8",
	} {
		untyped := giving(runtime.NewResult(runtime.Image{Data: []byte(data)},
			runtime.EmbeddedResource{URI: "test://a", Blob: []byte(data)}))
		connectPipe(t, newServer(t, runtime.Options{}, tools(tool("untyped", untyped))), modern).call("untyped", "{}").
			want(t, "result.content.0.mimeType", want, "result.content.1.resource.mimeType", want)
	}
}

func TestABlockNeedsItsURI(t *testing.T) {
	t.Parallel()
	withoutURI := []runtime.Content{
		runtime.ResourceLink{Name: "a"}, &runtime.ResourceLink{}, runtime.EmbeddedResource{Text: "a"}, &runtime.EmbeddedResource{},
	}
	for _, block := range withoutURI {
		router := tools(tool("bare", giving(runtime.NewResult(runtime.Text("a"), block))))
		router.Prompts = []runtime.Prompt{{Name: "bare", Handler: func(_ context.Context, call *runtime.Call) error {
			call.SetMessages([]runtime.Message{{Content: block}})
			return nil
		}}}
		c := connectPipe(t, newServer(t, runtime.Options{}, router), modern)
		c.call("bare", "{}").
			want(t, "result.isError", "true", "result.content.0.text", "block 1 of the result is a resource or a link with no URI")
		c.request("prompts/get", `"name":"bare"`).
			want(t, "error.code", "-32603", "error.message", "~message 0 is a resource or a link with no URI")
	}
}
