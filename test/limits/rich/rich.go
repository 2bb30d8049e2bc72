// Package rich is a server whose arguments use every kind of type.
//
//mcp:package types=natural
//mcp:type image.Point encode=pointToPair decode=pairToPoint
package rich

//go:generate go tool mcpgen

import (
	"context"
	"database/sql"
	"encoding/json"
	"image"
	"math/big"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

// Level is how much to say.
//
//mcp:enum
type Level uint8

// The levels.
const (
	LevelQuiet Level = iota
	LevelVeryLoud
)

// Node is a tree.
//
//mcp:union discriminator=kind
type Node interface{ node() }

// Leaf ends a tree.
//
//mcp:schema closed
type Leaf struct {
	Numbers []int `json:"numbers,omitempty"`
}

// Branch holds another tree.
type Branch struct {
	Child Node `json:"child"`
}

func (Leaf) node()    {}
func (*Branch) node() {}

// Term is a word or more terms.
//
//mcp:union
type Term interface{ term() }

// Word is one term.
//
//mcp:schema pattern=^\w+$
type Word string

// Terms is a list of terms.
type Terms []Term

func (Word) term()  {}
func (Terms) term() {}

// Series is a name, a limit or null, and values.
//
//mcp:tuple rest
type Series struct {
	Name   string
	Limit  *float32
	Values []int8
}

// Set holds sets, no two of them the same.
type Set struct {
	Label string `json:"label,omitempty"`
	//mcp:schema uniqueItems
	Members []Set `json:"members,omitempty"`
}

// Paging is embedded.
type Paging struct {
	//mcp:schema minimum=1 maximum=50 default=10
	PageSize uint16 `json:"page_size"`
}

// Foreign has types of other packages, which are encoded through a mapping.
type Foreign struct {
	Count   sql.NullInt16      `json:"count"`
	Words   sql.Null[[]string] `json:"words"`
	Corners []image.Point      `json:"corners,omitempty"`
	Link    *url.URL           `json:"link,omitempty"`
	Network *net.IPNet         `json:"network,omitempty"`
	Device  net.HardwareAddr   `json:"device,omitempty"`
	Month   time.Month         `json:"month,omitempty"`
}

func pointToPair(p image.Point) [2]int    { return [2]int{p.X, p.Y} }
func pairToPoint(pair [2]int) image.Point { return image.Pt(pair[0], pair[1]) }

// Args has a field of each kind, except for those of protobuf.
type Args struct {
	Paging
	Level  *Level                   `json:"level,omitempty"`
	Flag   bool                     `json:"flag,omitempty"`
	Serial int64                    `json:"serial,string,omitempty"`
	Note   runtime.Nullable[string] `json:"note"`
	//mcp:schema multipleOf=0.25 minimum=-1000 maximum=1000
	Price float64 `json:"price,omitempty"`
	//mcp:schema format=email maxLength=40
	Email string `json:"email,omitempty"`
	//mcp:schema uniqueItems
	IDs    []int              `json:"ids,omitempty"`
	Blob   []byte             `json:"blob,omitempty"`
	At     *time.Time         `json:"at,omitempty"`
	Wait   time.Duration      `json:"wait,omitempty"`
	Bigs   []big.Int          `json:"bigs,omitempty"`
	Hosts  map[netip.Addr]int `json:"hosts,omitempty"`
	Names  map[int]string     `json:"names,omitempty"`
	Point  *[2]float64        `json:"point,omitempty"`
	Series *Series            `json:"series,omitempty"`
	Node   Node               `json:"node,omitempty"`
	Term   Term               `json:"term,omitempty"`
	Set    *Set               `json:"set,omitempty"`
	Extra  any                `json:"extra,omitempty"`
	Far    *Foreign           `json:"far,omitempty"`
	//mcp:schema json={"type":"array","items":{"anyOf":[{"type":"integer"},{"type":"object","required":["id"]}]},"uniqueItems":true}
	Raw json.RawMessage `json:"raw,omitempty"`
}

// Echo returns its arguments.
//
//mcp:tool
func Echo(args *Args) *Args { return args }

// Pick returns the arguments that its argument fields names.
//
//mcp:tool select=page_size,level,note,ids,far.count,far.link fields
func Pick(args *Args) *Args { return args }

// Take only decodes its arguments.
//
//mcp:tool
func Take(*Args) error { return nil }

// Size is a number of bytes.
type Size struct {
	Bytes int `json:"bytes"`
}

// Text returns a text of the given size, in characters of three bytes.
//
//mcp:tool
func Text(size Size) string { return strings.Repeat("€", size.Bytes/len("€")) }

// Grid returns about that much JSON, in rows that all share their memory.
//
//mcp:tool
func Grid(size Size) [][]string {
	const side = 1000
	row, cell := make([]string, side), strings.Repeat("x", size.Bytes/side/side)
	grid := make([][]string, side)
	for i := range side {
		row[i], grid[i] = cell, row
	}
	return grid
}

// Wait returns once it is cancelled.
//
//mcp:tool
func Wait(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}
