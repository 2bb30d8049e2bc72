package main

import (
	"context"
	"errors"

	"github.com/mcpgen/mcpgen/runtime"
)

type Shop struct{}

//mcp:tool readonly doc=quote.md title="Quote an order" alias=estimate timeout=1m
func (*Shop) Quote(_ context.Context, order Order) (Order, error) { return order, nil }

type FindArgs struct {
	// Region is where to look.
	//mcp:schema header examples=north
	Region string `json:"region"`
}

// Finds products.
//
//mcp:tool readonly output=text openworld=false meta={"team":"sales"}
func (*Shop) Find(args *FindArgs) Page[string] { return Page[string]{Items: []string{args.Region}} }

// Counts the products.
//
//mcp:tool idempotent
func (*Shop) Count(ctx context.Context) int {
	runtime.Progress(ctx, 1, 1, "Counted")
	return 2
}

// Shows the shop front.
//
//mcp:tool
func (*Shop) Photo() *runtime.Result {
	return runtime.NewResult(runtime.Text("The front:"), runtime.Image{Data: []byte("png"), MIMEType: "image/png"})
}

//mcp:form
type Confirmation struct {
	// The refund's box.
	Size Size `json:"size"`
}

// Cancels the order.
//
//mcp:tool destructive group=admin scope=orders
func (*Shop) Cancel(ctx context.Context) error {
	var form Confirmation
	action, err := runtime.Elicit(ctx, "confirm", "Cancel the order?", &form)
	if err == nil && (action != runtime.ActionAccept || form.Size != Large) {
		return errors.New("the order stands")
	}
	return err
}

type ProductKey struct {
	SKU SKU `json:"sku"`
}

// A product's label.
//
//mcp:resource uri=shop://products/{sku} mime=text/plain
func Label(key ProductKey) ([]byte, error) { return []byte("Product " + key.SKU), nil }

// The opening hours.
//
//mcp:resource uri=shop://hours
func Hours() map[string]int { return map[string]int{"opens": 9, "closes": 17} }

type PitchArgs struct {
	Size Size `json:"size"`
}

// Asks for a sales pitch.
//
//mcp:prompt
func Pitch(args PitchArgs) []runtime.Message {
	return []runtime.Message{{Role: runtime.RoleUser, Content: runtime.Text("Sell something " + args.Size + ".")}}
}
