package runtime

import (
	"github.com/mcpgen/mcpgen/internal/shared/mcpapps"
	"github.com/mcpgen/mcpgen/runtime/internal/protocol"
	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

func discover(r *Request, w *reply) error {
	w.Key("supportedVersions").Strings(protocol.Supported())
	writeCapabilities(r, w)
	w.cacheHints(r, true)
	return nil
}

func initialize(r *Request, w *reply) error {
	requested := r.param("protocolVersion")
	if !requested.IsString() {
		return invalidParams("initialize needs a protocolVersion")
	}
	r.revision = protocol.Negotiate(requested.Str())
	r.session.start(newHandshake(r.revision, r.param("capabilities"), r.param("clientInfo")), r.server.catalog.Load())
	w.Key("protocolVersion").String(r.revision.String())
	w.Key("serverInfo").Raw(serverInfo(&r.server.opts, r.revision))
	writeCapabilities(r, w)
	return nil
}

// serverInfo returns the server's name and version as a JSON object.
func serverInfo(opts *Options, rev protocol.Revision) rawjson.Value {
	var w rawjson.Writer
	w.Object().Key("name").String(opts.Name)
	w.Key("version").String(opts.Version)
	if rev.Has(protocol.Titles) {
		w.OptionalString("title", opts.Title)
	}
	return w.Close()
}

// writeCapabilities writes the server's capabilities and its instructions.
func writeCapabilities(r *Request, w *reply) {
	c := r.server.catalog.Load()
	declare := func(name, settings string) { w.Key(name).Raw([]byte(settings)) }
	w.Key("capabilities").Object()
	declare("logging", `{}`)
	declare("tools", `{"listChanged":true}`)
	if hasPrompts(c) {
		declare("prompts", `{"listChanged":true}`)
	}
	if hasResources(c) {
		declare("resources", `{"listChanged":true,"subscribe":true}`)
	}
	if hasCompletions(c) && r.revision.Has(protocol.CompletionsCapability) {
		declare("completions", `{}`)
	}
	writeExtensions(r, w, c)
	w.End()
	w.OptionalString("instructions", r.server.opts.Instructions)
}

// extensions lists the extensions of the protocol that a server may declare.
var extensions = []struct {
	id    string
	needs protocol.Feature
	used  capability
}{
	{tasksExtension, protocol.Stateless, hasTasks},
	{mcpapps.Extension, protocol.ItemMeta, hasApps},
}

func writeExtensions(r *Request, w *reply, c *catalog) {
	declared := map[string]rawjson.Value{}
	for _, extension := range extensions {
		if r.revision.Has(extension.needs) && extension.used(c) {
			declared[extension.id] = rawjson.Value("{}")
		}
	}
	if len(declared) > 0 {
		w.Key("extensions").Raw(sortedObject(declared))
	}
}

func ping(*Request, *reply) error { return nil }

func setLevel(r *Request, _ *reply) error {
	level, err := parseLevel(r.param("level"))
	if err != nil {
		return err
	}
	r.session.minLevel.Store(int32(level))
	return nil
}

func cancelRequest(r *Request) {
	if r.session != nil {
		r.session.cancel(r.param("requestId"))
	}
}
