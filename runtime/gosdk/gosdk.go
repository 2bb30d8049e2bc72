// Package gosdk mounts generated routers on a server of the official SDK,
// github.com/modelcontextprotocol/go-sdk, beside the tools that it already has.
// That server keeps its transport and its authentication, so tools can be moved
// to mcpgen one at a time.
package gosdk

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
)

// Mount adds the routers' tools to server. As with [mcp.Server.AddTool], each
// replaces any tool of the same name.
//
// Calls are decoded, validated and recovered from panics as they are under
// [runtime.Main]. Of opts, the profile, groups, filter, middleware, logger and
// limits on a call apply; the options of the transports do not. The caller is the
// one whom the SDK's auth.RequireBearerToken verified, and a tool's scopes are
// checked only if there is one.
//
// Prompts and resources are not mounted. A mounted handler's progress and log
// messages are dropped, and it cannot elicit, sample or list roots.
func Mount(server *mcp.Server, opts runtime.Options, routers ...runtime.Router) error {
	if opts.Verifier != nil {
		return errors.New("gosdk: Options.Verifier would never be called; wrap the SDK's handler in auth.RequireBearerToken instead")
	}
	inner, err := runtime.NewServer(opts, routers...)
	if err != nil {
		return fmt.Errorf("gosdk: %w", err)
	}
	tools, err := allTools(opts, routers)
	if err != nil {
		return fmt.Errorf("gosdk: %w", err)
	}
	for _, router := range routers {
		if len(router.Prompts)+len(router.Resources) > 0 {
			cmp.Or(opts.Logger, slog.Default()).Warn("gosdk mounts only tools, and not prompts or resources",
				"router", router.Name)
		}
	}

	m := &mount{inner: inner, names: map[string]bool{}, filtered: opts.Filter != nil}
	for _, tool := range tools {
		m.names[tool.Name] = true
	}
	if m.filtered || hasAliases(routers) {
		server.AddReceivingMiddleware(m.hideUnlisted)
	}
	for _, tool := range tools {
		server.AddTool(tool, withRequest(m.call))
	}
	return nil
}

// allTools returns every tool that some caller may see, once under each of its names.
func allTools(opts runtime.Options, routers []runtime.Router) ([]*mcp.Tool, error) {
	opts.Filter, opts.Middleware = nil, nil
	unfiltered, err := runtime.NewServer(opts, routers...)
	if err != nil {
		return nil, err
	}
	listings, err := unfiltered.Tools(runtime.Peer{})
	if err != nil {
		return nil, err
	}
	var tools []*mcp.Tool
	for _, listing := range listings {
		// Schemas and _meta stay raw, which keeps the order of their keys and their large numbers.
		var listed struct {
			mcp.Tool
			InputSchema  json.RawMessage `json:"inputSchema"`
			OutputSchema json.RawMessage `json:"outputSchema"`
			Meta         rawMeta         `json:"_meta"`
		}
		if err := json.Unmarshal(listing.JSON, &listed); err != nil {
			return nil, fmt.Errorf("tool %s: %w", listing.Name, err)
		}
		for _, name := range append(slices.Clip(listing.Aliases), listing.Name) {
			tool := listed.Tool
			tool.Name, tool.InputSchema, tool.Meta = name, listed.InputSchema, listed.Meta.forSDK()
			if listed.OutputSchema != nil {
				tool.OutputSchema = listed.OutputSchema
			}
			tools = append(tools, &tool)
		}
	}
	return tools, nil
}

func hasAliases(routers []runtime.Router) bool {
	return slices.ContainsFunc(routers, func(router runtime.Router) bool {
		return slices.ContainsFunc(router.Tools, func(tool runtime.Tool) bool { return len(tool.Aliases) > 0 })
	})
}

type mount struct {
	inner    *runtime.Server
	names    map[string]bool // of the tools and their aliases
	filtered bool
}

// hideUnlisted removes aliases and filtered tools from the SDK's lists.
func (m *mount) hideUnlisted(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		list, ok := result.(*mcp.ListToolsResult)
		listRequest, _ := request.(*mcp.ListToolsRequest)
		if err != nil || !ok || listRequest == nil {
			return result, err
		}
		listings, err := m.inner.Tools(peerOf(listRequest))
		if err != nil {
			return nil, err
		}
		visible := make(map[string]bool, len(listings))
		for _, listing := range listings {
			visible[listing.Name] = true
		}
		shown := *list
		shown.Tools = slices.DeleteFunc(slices.Clone(list.Tools), func(tool *mcp.Tool) bool {
			return m.names[tool.Name] && !visible[tool.Name]
		})
		if m.filtered {
			shown.CacheScope = "private"
		}
		return &shown, nil
	}
}

func (m *mount) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	encoded, err := m.inner.CallTool(ctx, peerOf(request), request.Params.Name, request.Params.Arguments)
	if refusal, ok := errors.AsType[*runtime.ProtocolError](err); ok {
		return nil, &jsonrpc.Error{Code: int64(refusal.Code), Message: refusal.Message, Data: json.RawMessage(refusal.Data)}
	}
	if err != nil {
		return nil, err
	}
	return decodeResult(encoded)
}

func peerOf[P mcp.Params](request *mcp.ServerRequest[P]) runtime.Peer {
	peer := runtime.Peer{Revision: request.ProtocolVersion()}
	if request.Extra == nil {
		return peer
	}
	peer.Header = request.Extra.Header
	if token := request.Extra.TokenInfo; token != nil {
		peer.Caller = &runtime.Caller{Subject: token.UserID, Scopes: token.Scopes, Expiry: token.Expiration}
		if len(token.Extra) > 0 {
			peer.Caller.Claims, _ = json.Marshal(token.Extra) // Claims stays nil if the values cannot be encoded.
		}
	}
	return peer
}

// rawMeta is a _meta whose numbers do not pass through float64.
type rawMeta map[string]json.RawMessage

func (raw rawMeta) forSDK() mcp.Meta {
	if raw == nil {
		return nil
	}
	meta := make(mcp.Meta, len(raw))
	for key, value := range raw {
		meta[key] = value
	}
	return meta
}

// decodeResult passes structured content and _meta on as they are. Only a result with more
// than text takes the SDK's own, slower, decoding.
func decodeResult(encoded []byte) (*mcp.CallToolResult, error) {
	var plain struct {
		Content []struct {
			Type, Text  string
			Annotations json.RawMessage
			Meta        json.RawMessage `json:"_meta"`
		}
		StructuredContent json.RawMessage
		IsError           bool
		Meta              rawMeta `json:"_meta"`
	}
	if err := json.Unmarshal(encoded, &plain); err != nil {
		return nil, err
	}
	result := &mcp.CallToolResult{IsError: plain.IsError}
	for _, block := range plain.Content {
		if block.Type == "text" && block.Annotations == nil && block.Meta == nil {
			result.Content = append(result.Content, &mcp.TextContent{Text: block.Text})
		}
	}
	if len(result.Content) < len(plain.Content) {
		if err := result.UnmarshalJSON(encoded); err != nil {
			return nil, err
		}
	}
	result.Meta = plain.Meta.forSDK()
	if plain.StructuredContent != nil {
		result.StructuredContent = plain.StructuredContent
	}
	return result, nil
}
