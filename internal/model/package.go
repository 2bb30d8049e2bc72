// Package model describes what a package or a config offers over MCP, as plain
// data with source positions. Parsing fills it in, and later stages only read it.
package model

import (
	"time"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// Package is one Go package with directives, or a TOML config on its own.
type Package struct {
	Name string
	Path string // import path
	Dir  string
	Pos  diag.Position // of //mcp:package, else of the package clause

	// Identifiers are the names that generated code must not declare: those
	// declared at package level, including in test files and in files of other builds.
	// Generated files do not count.
	Identifiers map[string]diag.Position

	Strict   bool     // no lenient decoding
	Profiles []string // generated besides exact and portable
	Silenced []string // lint rules turned off for the whole package

	Routers []*Router // in source order
	Forms   []*Form
	Client  *Client // nil unless the package asks for one

	ConfigFile string        // absolute path given by //mcp:config, or ""
	ConfigPos  diag.Position // of that directive
	Config     *Config       // ConfigFile, once it is loaded
}

// Router holds the items of one receiver type, of the package's plain functions, or of a config.
type Router struct {
	RouterID
	Pos       diag.Position
	Tools     []*Tool
	Prompts   []*Prompt
	Resources []*Resource
}

// Handlers returns the handlers of the router's tools, prompts and resources.
func (r *Router) Handlers() []*Handler {
	var handlers []*Handler
	for _, tool := range r.Tools {
		handlers = append(handlers, &tool.Handler)
	}
	for _, prompt := range r.Prompts {
		handlers = append(handlers, &prompt.Handler)
	}
	for _, resource := range r.Resources {
		handlers = append(handlers, &resource.Handler)
	}
	return handlers
}

// Info is what tools, prompts and resources have in common.
type Info struct {
	Name        string
	Title       string
	Description string
	Group       string
	Pos         diag.Position
}

// Tool is one callable tool.
type Tool struct {
	Info
	Aliases  []string
	Scopes   []string
	Timeout  time.Duration
	Task     TaskMode
	Hints    Hints
	UI       string          // resource URI, listed as _meta.ui.resourceUri
	Meta     *jsontree.Value // an object, or nil
	Icons    *jsontree.Value // an array, or nil
	Silenced []string        // lint rules turned off for this tool
	// TextOutput sends a ResultValue as JSON text alone, with no output schema.
	TextOutput bool
	Handler    Handler
}

// Hints are a tool's annotations. A nil hint is not listed.
type Hints struct {
	ReadOnly, Destructive, Idempotent, OpenWorld *bool
}

// Prompt is one prompt. The fields of its Handler.Args are all scalars.
type Prompt struct {
	Info
	Meta    *jsontree.Value // an object, or nil
	Icons   *jsontree.Value // an array, or nil
	Handler Handler
}

// Resource is a fixed resource or a template.
type Resource struct {
	Info
	URI      string
	Template bool // URI has variables, each a field of Handler.Args
	MIME     string
	Meta     *jsontree.Value // an object, or nil
	Icons    *jsontree.Value // an array, or nil
	// File is embedded with go:embed in place of a handler. It is
	// slash-separated, and relative to the package's folder.
	File    string
	Handler Handler
}

// Form is a struct marked //mcp:form.
type Form struct {
	Type *Type
	Pos  diag.Position
}

// Handler is the signature of the function behind a tool, prompt or resource.
// A declared tool has only Args.
type Handler struct {
	Func        string // the Go name
	Context     bool   // takes a context.Context first
	Args        *Type  // nil if it takes none; never a Pointer
	ArgsPointer bool   // takes *Args
	Result      ResultKind
	Value       *Type // the result's type under ResultValue, Pointer included
	Error       bool  // returns an error last

	// Params is set if the function takes plain parameters. It is a GoStruct
	// with a field for each, which generated code declares as the type Args.Go.
	Params   *GoType
	Variadic bool // the last of Params
	// Results is the same for several named results, and the type Value.Go.
	Results *GoType
	// Marshaled is the result's type under ResultMarshaled.
	Marshaled *GoType

	// View is the part of a tool's result that is sent.
	View View

	// SDKRequest is set if it takes the official SDK's *mcp.CallToolRequest before Args.
	SDKRequest bool
	// SDKOutput is set if it returns that SDK's *mcp.CallToolResult and then an
	// Out. Result describes the Out, and is ResultValue or ResultMarshaled.
	SDKOutput bool
}

// UsesGoSDK reports whether the signature has a type of the official SDK.
func (h *Handler) UsesGoSDK() bool { return h.SDKRequest || h.SDKOutput || h.Result == ResultGoSDK }

// ResultKind tells how a handler's result reaches the client.
type ResultKind uint8

// The kinds of result.
const (
	ResultNone      ResultKind = iota // only an error, or nothing
	ResultText                        // string
	ResultContent                     // *runtime.Result, from a tool
	ResultMessages                    // []runtime.Message, from a prompt
	ResultBytes                       // []byte, from a resource
	ResultValue                       // any other type, as JSON
	ResultMarshaled                   // any type, given to json.Marshal, as under output=json
	ResultGoSDK                       // *mcp.CallToolResult of the official SDK
	ResultMCPGo                       // *mcp.CallToolResult of mark3labs/mcp-go
)
