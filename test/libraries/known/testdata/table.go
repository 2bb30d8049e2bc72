package tools

import (
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"
	"gorm.io/gorm"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Order has the fields that sqlc writes for nullable columns.
type Order struct {
	Note      pgtype.Text        `json:"note"`
	Quantity  pgtype.Int4        `json:"quantity"`
	Total     pgtype.Numeric     `json:"total"`
	CreatedAt pgtype.Timestamptz `json:"created_at"`
}

// Returns its argument.
//
//mcp:tool
func Row(o Order) Order { return o }

// Returns its argument.
//
//mcp:tool
func Object(m metav1.ObjectMeta) metav1.ObjectMeta { return m }

type Record struct {
	gorm.Model
	Price decimal.Decimal
}

// Returns its argument.
//
//mcp:tool
func Product(r Record) Record { return r }

type Notes struct {
	// A field's own schema outranks the table, and leaves the field required.
	//mcp:schema json={"type":["string","null"]}
	Note pgtype.Text `json:"note"`
	//mcp:schema maxLength=3
	Limited pgtype.Text `json:"limited"`
}

// Returns its argument.
//
//mcp:tool
func Overridden(n Notes) Notes { return n }
