package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime"
)

// Stores a crate.
//
//mcp:tool ui=ui://depot/map
func Store(ctx context.Context, crate Crate) Crate {
	runtime.SetMeta(ctx, "example.com/pin", fmt.Sprint(len(crate.PIN)))
	runtime.AddContent(ctx, runtime.Annotated{Content: runtime.Text("Stored."), Audience: []runtime.Role{runtime.RoleUser}})
	crate.ID = 7
	return crate
}

type Shelves interface {
	// Lists the labels on a shelf.
	//
	//mcp:tool readonly names=snake
	Labels(ctx context.Context,
		//mcp:schema required minimum=1
		shelfID int,
		extra ...string, // More labels.
	) (labels []string, nextShelf int, err error)
}

type shelves struct{}

func (shelves) Labels(_ context.Context, shelfID int, extra ...string) ([]string, int, error) {
	return append([]string{"A1"}, extra...), shelfID + 1, nil
}

// Lists the pallets.
//
//mcp:tool readonly select=number,title,owner.login fields=number,owner.login budget=150
func Pallets() (pallets []Pallet) {
	for n := range 9 {
		pallets = append(pallets, Pallet{Number: n, Title: "Pallet", Owner: Owner{Login: "ops", Email: "ops@example.com"}})
	}
	return pallets
}

// Closes the day, and returns its journal.
//
//mcp:tool budget=1KiB
func CloseDay() Journal {
	return Journal{Authors: []string{"ops"}, Entries: slices.Repeat([]string{"moved"}, 1000)}
}

const jobsDescription = "Lists the jobs."

//mcp:tool output=json doc=jobsDescription
func Jobs() []string { return []string{"sweep"} }

// Reads the gate.
//
//mcp:tool name=gate readonly router=ReadOnly
func ReadGate() string { return "shut" }

// Opens the gate.
//
//mcp:tool name=gate router=Write
func OpenGate() string { return "open" }

// Greets a visitor.
//
//mcp:tool
func Greet(_ context.Context, req *mcp.CallToolRequest, in Visitor) (*mcp.CallToolResult, Visitor, error) {
	return nil, Visitor{Name: req.Params.Name + " " + in.Name}, nil
}

// Rings the bell.
//
//mcp:tool
func Ring() *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Ding."}}}
}

// Counts the stock.
//
//mcp:tool readonly task=poll
func Count(label string) (Tally, error) {
	if label == "" {
		return Tally{}, errors.New("the label is missing")
	}
	return Tally{Label: label, Total: 9007199254740993}, nil
}

// Audits the stock.
//
//mcp:tool idempotent task=required
func Audit(ctx context.Context) (inTask bool) { return runtime.RequestFrom(ctx).TaskID() != "" }

// Sweeps the floor.
//
//mcp:tool task
func Sweep() string { return "swept" }

// Asks for a handover note.
//
//mcp:prompt meta={"example.com/team":"night"} icons=[{"src":"https://example.com/note.png"}]
func Handover(shift string) string { return "Write a note for the " + shift + " shift." }
