package model

// The names that //mcp:package client generates.
const (
	ClientType        = "MCPClient"
	ClientConstructor = "NewMCPClient"
)

// The packages of the two Go SDKs, which declare the types of ResultGoSDK and ResultMCPGo.
const (
	GoSDKPath = "github.com/modelcontextprotocol/go-sdk/mcp"
	MCPGoPath = "github.com/mark3labs/mcp-go/mcp"
)

// Client is the typed client of a package's tools.
type Client struct {
	Methods []*Method
}

// Method is the client's method for one tool.
type Method struct {
	Name string
	Tool *Tool
	// RawArgs is set if the type of the arguments cannot be encoded, so that the method takes JSON.
	RawArgs bool
	// RawResult is set if the type of the result cannot be decoded, so that the method returns a *runtime.Result.
	RawResult bool
}
