package main

import (
	"context"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"github.com/mcpgen/mcpgen/examples/orders/store"
)

// Orders is what the rest of the service uses to work with orders.
type Orders interface {
	// Places an order, and returns it with its total.
	//
	//mcp:tool
	PlaceOrder(ctx context.Context, order NewOrder) (store.Order, error)

	// Finds an order by its id.
	//
	//mcp:tool readonly
	GetOrder(ctx context.Context, id uuid.UUID) (store.Order, error)

	// Lists a customer's orders, oldest first, a page at a time.
	//
	//mcp:tool readonly
	ListOrders(ctx context.Context,
		customer string, // The customer's email address.
		after *int64, // The value of next from the page before.
	) (orders []store.Order, next *int64, err error)

	// Cancels an order that is not cancelled yet.
	//
	//mcp:tool destructive
	CancelOrder(ctx context.Context, id uuid.UUID, reason *string) error
}

// NewOrder is the body of a request to place an order.
type NewOrder struct {
	Customer string `json:"customer" validate:"required,email"`
	Lines    []Line `json:"lines" validate:"min=1,max=50,dive"`
	// For the warehouse.
	Note string `json:"note" validate:"max=200"`
}

// Line is a quantity of one product.
type Line struct {
	SKU      string          `json:"sku" validate:"required,alphanum"`
	Quantity int64           `json:"quantity" validate:"min=1"`
	Price    decimal.Decimal `json:"price" validate:"required"`
}
