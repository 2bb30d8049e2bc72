package main

import (
	"database/sql"
	"fmt"
	"image"
	"log/slog"
	"net/url"
	"time"
)

func formatPoint(p image.Point) string { return fmt.Sprintf("%d,%d", p.X, p.Y) }

func parsePoint(s string) (p image.Point, err error) {
	_, err = fmt.Sscanf(s, "%d,%d", &p.X, &p.Y)
	return p, err
}

type Zone string

// Carrier is open, because the package has enums=marked.
type Carrier string

const CarrierPost Carrier = "post"

// Stamp has the marshal methods of its embedded field.
type Stamp struct{ time.Time }

type Crate struct {
	//mcp:schema readOnly
	ID int `json:"id"`
	//mcp:schema writeOnly
	PIN     string         `json:"pin"`
	SKU     string         `json:"sku" validate:"required,alphanum"`
	Count   int            `json:"count" validate:"min=1"`
	Zone    Zone           `json:"zone"`
	Carrier Carrier        `json:"carrier"`
	Spot    image.Point    `json:"spot"`
	Alarm   slog.Level     `json:"alarm"`
	Note    sql.NullString `json:"note"`
	Manual  *url.URL       `json:"manual,omitempty"`
	Packed  *Stamp         `json:"packed,omitempty"`
	//mcp:schema maxItems=2
	Tags []string `json:"tags,omitempty"`
}

type Owner struct {
	Login string `json:"login"`
	Email string `json:"email"`
}

type Pallet struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Owner  Owner  `json:"owner"`
}

type Journal struct {
	Authors []string `json:"authors"`
	//mcp:schema trim
	Entries []string `json:"entries"`
}

type Tally struct {
	Label string `json:"label"`
	Total int64  `json:"total"`
}

type Visitor struct {
	Name string `json:"name"`
}
