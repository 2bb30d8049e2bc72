package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"github.com/mcpgen/mcpgen/examples/orders/store"
)

// service implements Orders. It knows nothing of MCP.
type service struct {
	queries  *store.Queries
	pageSize int64
}

func (s *service) PlaceOrder(ctx context.Context, order NewOrder) (store.Order, error) {
	var total decimal.Decimal
	for _, line := range order.Lines {
		if line.Price.IsNegative() {
			return store.Order{}, fmt.Errorf("the price of %s is negative", line.SKU)
		}
		total = total.Add(line.Price.Mul(decimal.NewFromInt(line.Quantity)))
	}
	return s.queries.CreateOrder(ctx, store.CreateOrderParams{
		ID:       uuid.New(),
		Customer: order.Customer,
		Total:    total,
		Note:     sql.NullString{String: order.Note, Valid: order.Note != ""},
		PlacedAt: time.Now().UTC(),
	})
}

func (s *service) GetOrder(ctx context.Context, id uuid.UUID) (store.Order, error) {
	order, err := s.queries.GetOrder(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		return order, fmt.Errorf("there is no order %s", id)
	}
	return order, err
}

func (s *service) ListOrders(ctx context.Context, customer string, after *int64) ([]store.Order, *int64, error) {
	// One row more than a page shows whether another page follows.
	query := store.ListOrdersParams{Customer: customer, Limit: s.pageSize + 1}
	if after != nil {
		query.Number = *after
	}
	orders, err := s.queries.ListOrders(ctx, query)
	if int64(len(orders)) <= s.pageSize {
		return orders, nil, err
	}
	orders = orders[:s.pageSize]
	return orders, &orders[len(orders)-1].Number, err
}

func (s *service) CancelOrder(ctx context.Context, id uuid.UUID, reason *string) error {
	change := store.CancelOrderParams{ID: id, CancelledAt: sql.NullTime{Time: time.Now().UTC(), Valid: true}}
	if reason != nil {
		change.CancelReason = sql.NullString{String: *reason, Valid: true}
	}
	changed, err := s.queries.CancelOrder(ctx, change)
	if err == nil && changed == 0 {
		return fmt.Errorf("there is no open order %s", id)
	}
	return err
}
