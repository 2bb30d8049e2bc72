// Package work implements the two measured tools. Every server calls this same code.
package work

import "context"

// QuoteArgs are the arguments of the small workload.
type QuoteArgs struct {
	// The product's code.
	//mcp:schema minLength=1 maxLength=64
	SKU string `json:"sku"`
	// How many to buy.
	//mcp:schema minimum=1 maximum=1000
	Quantity int `json:"quantity"`
	// Whether to send it by the next day.
	Express bool `json:"express"`
}

// Price is the result of the small workload.
type Price struct {
	SKU string `json:"sku"`
	//mcp:schema minimum=0
	Total   float64 `json:"total"`
	InStock bool    `json:"in_stock"`
}

// Quote prices one product.
func Quote(_ context.Context, args QuoteArgs) (Price, error) {
	total := float64(args.Quantity) * 12.25
	if args.Express {
		total += 5
	}
	return Price{SKU: args.SKU, Total: total, InStock: args.Quantity <= 100}, nil
}

// InvoiceArgs are the arguments of the nested workload.
type InvoiceArgs struct {
	// What was ordered.
	//mcp:schema minItems=1 maxItems=1000
	Lines []Line `json:"lines"`
}

// Line is one product of an order.
type Line struct {
	//mcp:schema minLength=1 maxLength=64
	SKU string `json:"sku"`
	//mcp:schema enum=goods,service,licence
	Kind string `json:"kind"`
	//mcp:schema minimum=1 maximum=1000
	Quantity int `json:"quantity"`
	//mcp:schema minimum=0
	UnitPrice float64 `json:"unit_price"`
	Taxed     bool    `json:"taxed"`
}

// Bill is the result of the nested workload.
type Bill struct {
	Rows []Row `json:"rows"`
}

// Row is one product of a bill.
type Row struct {
	Position int    `json:"position"`
	SKU      string `json:"sku"`
	Kind     string `json:"kind"`
	//mcp:schema minimum=0
	Total float64 `json:"total"`
	Taxed bool    `json:"taxed"`
}

// Invoice prices an order.
func Invoice(_ context.Context, args InvoiceArgs) (Bill, error) {
	rows := make([]Row, len(args.Lines))
	for i, line := range args.Lines {
		rows[i] = Row{
			Position: i + 1, SKU: line.SKU, Kind: line.Kind,
			Total: float64(line.Quantity) * line.UnitPrice, Taxed: line.Taxed,
		}
	}
	return Bill{Rows: rows}, nil
}
