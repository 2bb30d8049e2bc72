package runtime

import (
	"context"
	"time"
)

// SupportsGeneratedV1 is referred to by generated files, so that they do not
// compile against a runtime older than they need.
const SupportsGeneratedV1 = true

// Router is a set of tools, prompts and resources, as plain data. mcpgen
// generates one for each receiver type, and a server serves any number of them.
type Router struct {
	// Name says in errors where the router came from, such as "main.Studio".
	Name string
	// Profiles lists the profiles that the tools' schemas were generated for. A router
	// written by hand leaves it nil, and is listed as it is under every profile.
	Profiles  []Profile
	Tools     []Tool
	Prompts   []Prompt
	Resources []Resource
}

// Handler answers one call of a tool, prompt or resource. It reads the
// arguments from call, and gives its result to call.
type Handler func(ctx context.Context, call *Call) error

// Tool is a tool and its handler.
type Tool struct {
	Name        string
	Title       string
	Description string
	// InputSchema and OutputSchema are the exact schemas, as JSON.
	// OutputSchema is empty if the tool has no structured result.
	InputSchema  string
	OutputSchema string
	// Projections holds the schemas of each profile that differs from the exact one.
	Projections []Projection
	Annotations Annotations
	// Meta and Icons are listed as _meta and icons. Each is JSON, or empty.
	Meta  string
	Icons string
	// Group lets a server offer only some of its tools.
	Group string
	// Aliases are other names that call the tool. They are not listed.
	Aliases []string
	// Scopes are the OAuth scopes that a caller needs, all of them.
	Scopes []string
	// Timeout, if not zero, ends the handler's context.
	Timeout time.Duration
	// Task, if not empty, lets a call outlive its request.
	Task TaskMode
	// Headers are the arguments marked x-mcp-header. If it is nil, they are read from InputSchema.
	Headers []Header
	Handler Handler
}

// Profile names a projection of schemas for a family of hosts.
type Profile string

// The profiles.
const (
	ProfileExact           Profile = "exact"
	ProfileDraft07         Profile = "draft07"
	ProfilePortable        Profile = "portable"
	ProfileBasic           Profile = "basic"
	ProfileGemini          Profile = "gemini"
	ProfileOpenAIStrict    Profile = "openai-strict"
	ProfileAnthropicStrict Profile = "anthropic-strict"
)

// Projection is a tool's schemas under one profile. An empty schema is the same as the exact one.
type Projection struct {
	Profile      Profile
	InputSchema  string
	OutputSchema string
}

// Hint is a boolean that may be unset.
type Hint uint8

// The values of a Hint.
const (
	HintUnset Hint = iota
	HintTrue
	HintFalse
)

// Annotations tell a host how a tool behaves.
type Annotations struct {
	ReadOnly, Destructive, Idempotent, OpenWorld Hint
}

// Header is an argument that HTTP clients repeat in an Mcp-Param header.
type Header struct {
	// Name follows "Mcp-Param-".
	Name string
	// Path holds the property names that lead from the arguments to the value.
	Path []string
}

// Prompt is a prompt and its handler.
type Prompt struct {
	Name        string
	Title       string
	Description string
	Group       string
	Arguments   []Argument
	Handler     Handler
	// Meta and Icons are listed as _meta and icons. Each is JSON, or empty.
	Meta  string
	Icons string
}

// Resource is a resource, or a template if its URI has variables.
type Resource struct {
	// URI is fixed, or an RFC 6570 template.
	URI         string
	Name        string
	Title       string
	Description string
	MIMEType    string
	Group       string
	Variables   []Argument
	// Static marks content that is the same for every caller and never
	// changes, such as an embedded file, so that it may be cached publicly.
	Static  bool
	Handler Handler
	// Meta and Icons are listed as _meta and icons. Each is JSON, or empty. Meta is
	// also sent with the contents, where a host reads the settings of an MCP App.
	Meta  string
	Icons string
}

// Argument is an argument of a prompt, or a variable of a resource template.
// Handlers get them as a JSON object of strings.
type Argument struct {
	Name        string
	Title       string
	Description string
	Required    bool
	// Values are offered as completions.
	Values []string
}
