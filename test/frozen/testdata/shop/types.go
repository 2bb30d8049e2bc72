package main

import (
	"encoding/json"
	"errors"
	"math/big"
	"net/netip"
	"time"

	"github.com/mcpgen/mcpgen/runtime"
)

type Size string

const (
	Small Size = "small" // Fits a letter box.
	Large Size = "large"
)

//mcp:enum
type Speed int

const (
	SpeedStandard Speed = iota
	SpeedNextDay
)

//mcp:schema pattern=^[A-Z]\d+$ maxLength=8
type SKU string

func (s SKU) Validate() error {
	if s == "X0" {
		return errors.New("is withdrawn")
	}
	return nil
}

//mcp:tuple
type Line struct {
	SKU SKU
	//mcp:schema minimum=1
	Count uint8
	Note  string `json:",omitempty"`
}

//mcp:union discriminator=kind
type Payment interface{ payment() }

type Card struct {
	Last4 string `json:"last4"`
}

//mcp:variant name=gift
type Voucher struct {
	Code string `json:"code"`
}

func (Card) payment()    {}
func (Voucher) payment() {}

//mcp:union
type Ref interface{ ref() }

type (
	RefNumber int
	RefName   string
)

func (RefNumber) ref() {}
func (RefName) ref()   {}

//mcp:schema closed
type Box struct {
	Inside []Box `json:"inside,omitempty"`
}

//mcp:schema json={"type":"integer","minimum":0}
type Cents struct{ n int }

func (c Cents) MarshalJSON() ([]byte, error)     { return json.Marshal(c.n) }
func (c *Cents) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &c.n) }

type Contact struct {
	//mcp:schema format=email
	Email string `json:"email,omitempty"`
}

type Page[T any] struct {
	Items []T `json:"items"`
}

//mcp:schema names=snake
type Order struct {
	Contact
	//mcp:schema minItems=1
	Lines []Line
	//mcp:schema default=small
	Size  Size
	Speed *Speed `json:",omitempty"`
	//mcp:schema uniqueItems items.minLength=1
	Tags []string `json:",omitempty"`
	//mcp:schema exclusiveMinimum=0 multipleOf=0.5
	Weight   float64                  `json:",omitempty"`
	GiftWrap bool                     `json:",omitempty"`
	Serial   int64                    `json:",omitempty,string"`
	Corner   *[2]float32              `json:",omitempty"`
	Stock    map[int]uint64           `json:",omitempty"`
	Labels   map[string]string        `json:",omitempty"`
	Payment  Payment                  `json:",omitempty"`
	Ref      Ref                      `json:",omitempty"`
	Box      *Box                     `json:",omitempty"`
	Tip      *Cents                   `json:",omitempty"`
	Coupon   runtime.Nullable[string] `json:",omitzero"`
	Due      time.Time                `json:",omitzero"`
	Hold     time.Duration            `json:",omitempty"`
	From     netip.Addr               `json:",omitzero"`
	Logo     []byte                   `json:",omitempty"`
	Points   *big.Int                 `json:",omitempty"`
	Rate     json.Number              `json:",omitempty"`
	Raw      json.RawMessage          `json:",omitempty"`
	Extra    any                      `json:",omitempty"`
}
