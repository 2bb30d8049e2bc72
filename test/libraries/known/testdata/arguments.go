//mcp:package types=natural structtags=validator client
package tools

import (
	"database/sql"
	"fmt"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"
)

type QuoteArgs struct {
	Price decimal.Decimal `json:"price"`
	Count sql.NullInt64   `json:"count"`
	//mcp:schema enum=small,large
	Size sql.NullString `json:"size"`
	Gift pgtype.Bool    `json:"gift"`
	Due  pgtype.Date    `json:"due"`
}

// Prints its arguments.
//
//mcp:prompt
func Quote(a QuoteArgs) string { return fmt.Sprint(a.Price, a.Count, a.Size, a.Gift, a.Due.Valid) }

// Prints its arguments.
//
//mcp:resource uri=price://{price}{?count}
func Price(price decimal.Decimal, count sql.NullInt64) string { return fmt.Sprint(price, count) }

type Names struct {
	Name sql.NullString `json:"name" validate:"required"`
	Note sql.NullString `json:"note"`
}

// Returns its argument.
//
//mcp:tool
func Rename(n Names) Names { return n }
