// Server has a tool for each kind of argument that a profile rewrites. Each
// answers with what it decoded.
//
//mcp:package profiles=draft07,basic,gemini,openai-strict,anthropic-strict
package main

import (
	"encoding/json"
	"fmt"

	"github.com/mcpgen/mcpgen/runtime"
)

func main() { runtime.Main(runtime.Options{Name: "echo", Version: "1.0.0"}, MCPRouter()) }

// show tells apart nil from empty, and one variant from another.
func show(values ...any) (string, error) {
	text, err := json.Marshal(values)
	for _, v := range values {
		text = fmt.Appendf(text, " %T", v)
	}
	return string(text), err
}

type Mode string

const (
	ModeFast Mode = "fast"
	ModeSafe Mode = "safe"
)

type File struct {
	Path string  `json:"path"`
	Hash *string `json:"hash"`
}

type Options struct {
	Mode *Mode `json:"mode"`
	//mcp:schema exclusiveMinimum=0 maximum=600 default=100
	Timeout uint32 `json:"timeout"`
	//mcp:schema default=true
	Follow bool `json:"follow"`
	//mcp:schema exclusiveMaximum=2
	Ratio *float64 `json:"ratio"`
	Files []File   `json:"files,omitzero"`
	Main  *File    `json:"main"`
	Span  *Span    `json:"span"`
}

// Shows its arguments.
//
//mcp:tool name=options
func ShowOptions(args Options) (string, error) { return show(args) }

type Routed struct {
	//mcp:schema header=Tenant
	Tenant string `json:"tenant"`
	//mcp:schema header=Region default=eu
	Region string `json:"region"`
}

// Shows its arguments.
//
//mcp:tool name=routed
func ShowRouted(args Routed) (string, error) { return show(args) }

//mcp:union discriminator=kind
type Shape interface{ shape() }

//mcp:schema closed
type Circle struct {
	Radius float64 `json:"radius"`
	Label  *string `json:"label"`
}

type Box struct {
	//mcp:schema default=2
	Width int   `json:"width"`
	Label *File `json:"label"`
}

type Dot struct{}

func (Circle) shape() {}
func (Box) shape()    {}
func (Dot) shape()    {}

// Shows its arguments.
//
//mcp:tool name=shape
func ShowShape(args Shape) (string, error) { return show(args) }

//mcp:union
type Target interface{ target() }

type Path string

func (Path) target() {}
func (File) target() {}

type Drawing struct {
	Shape  Shape  `json:"shape"`
	Target Target `json:"target,omitempty"`
}

// Shows its arguments.
//
//mcp:tool name=drawing
func ShowDrawing(args Drawing) (string, error) { return show(args.Shape, args.Target) }

type Update struct {
	Note runtime.Nullable[string] `json:"note"`
}

// Shows its arguments.
//
//mcp:tool name=update
func ShowUpdate(args Update) string { return fmt.Sprintf("%#v", args) }

// Shows its arguments.
//
//mcp:tool name=tally
func ShowTally(args Holder[map[string]int]) (string, error) { return show(args) }

// Shows its arguments.
//
//mcp:tool name=anything
func ShowAnything(args Holder[any]) (string, error) { return show(args) }
