package mcpgo

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/runtime"
)

// peerOf describes the client that sent a request. header and meta may be nil.
func peerOf(ctx context.Context, header http.Header, meta *mcp.Meta) runtime.Peer {
	peer := runtime.Peer{Header: header}
	if meta != nil {
		peer.Meta = marshal(meta)
	}
	session := server.ClientSessionFromContext(ctx)
	if session, ok := session.(server.SessionWithClientInfo); ok {
		info := session.GetClientInfo()
		peer.Client = runtime.Client{
			Name: info.Name, Version: info.Version, Capabilities: string(marshal(session.GetClientCapabilities())),
		}
	}
	// Only later releases of mcp-go have this method.
	if session, ok := session.(interface{ ProtocolVersion() string }); ok {
		peer.Revision = session.ProtocolVersion()
	}
	if host := server.ServerFromContext(ctx); host != nil {
		peer.Notify = func(method string, params []byte) error { return notify(ctx, host, method, params) }
	}
	return peer
}

// marshal returns nil for a value that cannot be encoded, which only the program's own middleware can put in a request.
func marshal(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

// notify sends a progress report or a log message. mcp-go drops the log levels that the client does not want.
func notify(ctx context.Context, host *server.MCPServer, method string, params []byte) error {
	if method == "notifications/message" {
		message := mcp.LoggingMessageNotification{Notification: mcp.Notification{Method: method}}
		if err := json.Unmarshal(params, &message.Params); err != nil {
			return err
		}
		return host.SendLogMessageToClient(ctx, message)
	}
	var members map[string]any
	if err := json.Unmarshal(params, &members); err != nil {
		return err
	}
	return host.SendNotificationToClient(ctx, method, members)
}

// exactMeta returns the _meta of a JSON object, or nil. Its numbers do not pass through float64.
func exactMeta(object []byte) *mcp.Meta {
	var raw struct {
		Meta map[string]json.RawMessage `json:"_meta"`
	}
	if err := json.Unmarshal(object, &raw); err != nil || raw.Meta == nil {
		return nil
	}
	meta := &mcp.Meta{AdditionalFields: make(map[string]any, len(raw.Meta))}
	for key, value := range raw.Meta {
		meta.AdditionalFields[key] = value
	}
	return meta
}

func decodeResult(encoded []byte) (*mcp.CallToolResult, error) {
	result := new(mcp.CallToolResult)
	if err := json.Unmarshal(encoded, result); err != nil {
		return nil, err
	}
	if result.Meta != nil {
		result.Meta = exactMeta(encoded)
	}
	return result, nil
}

// decodePrompt and decodeContents do not use mcp-go's Parse functions, which refuse an empty resource.
func decodePrompt(encoded []byte) (*mcp.GetPromptResult, error) {
	var raw struct {
		Description string
		Messages    []struct {
			Role    mcp.Role
			Content json.RawMessage
		}
	}
	if err := json.Unmarshal(encoded, &raw); err != nil {
		return nil, err
	}
	messages := make([]mcp.PromptMessage, len(raw.Messages))
	for i, message := range raw.Messages {
		content, err := mcp.UnmarshalContent(message.Content)
		if err != nil {
			return nil, err
		}
		messages[i] = mcp.NewPromptMessage(message.Role, content)
	}
	return mcp.NewGetPromptResult(raw.Description, messages), nil
}

func decodeContents(encoded []byte) ([]mcp.ResourceContents, error) {
	var raw struct {
		Contents []struct {
			mcp.TextResourceContents
			Blob *string
		}
	}
	if err := json.Unmarshal(encoded, &raw); err != nil {
		return nil, err
	}
	contents := make([]mcp.ResourceContents, len(raw.Contents))
	for i, c := range raw.Contents {
		contents[i] = c.TextResourceContents
		if c.Blob != nil {
			contents[i] = mcp.BlobResourceContents{Meta: c.Meta, URI: c.URI, MIMEType: c.MIMEType, Blob: *c.Blob}
		}
	}
	return contents, nil
}
