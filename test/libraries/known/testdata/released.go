package tools

import (
	"database/sql"
	"log/slog"
	"math/big"
	"net"
	"net/url"
	"time"

	"cloud.google.com/go/civil"
	"github.com/go-openapi/strfmt"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/mcpgen/mcpgen/runtime"
	"github.com/shopspring/decimal"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

//mcp:schema json={"type":"string"}
type Money = decimal.Decimal

// Txt is text.
//
//mcp:schema json={"type":["string","null"]}
type Txt = pgtype.Text

//mcp:schema json={"type":"string"}
type W struct{ decimal.Decimal }
type S struct{ time.Time }
type U struct{ uuid.UUID }
type Rd struct{ A int }

func (*Rd) UnmarshalJSON([]byte) error { return nil }

type A struct {
	M  Money
	PM *Money
	T  Txt
	PT *Txt
	LT []Txt
	W  W
	U  U
	//mcp:schema json={"type":["string","null"]} default="x" title=T
	F pgtype.Text
	// Comment.
	//mcp:schema json={"type":["integer","null"],"description":"own"}
	G *pgtype.Int4
	//mcp:schema items.json={"type":["string","null"]} maxItems=2
	L []*metav1.Time
	//mcp:schema json={"type":"string"}
	N runtime.Nullable[decimal.Decimal]
	//mcp:schema json={"type":"string"}
	S S `json:"s,omitzero"`
	//mcp:schema json={"type":"string"}
	Lit struct{ time.Time }
	//mcp:schema json={"type":"string"}
	E   strfmt.Email `json:",omitempty"`
	K1  map[decimal.Decimal]int
	K2  map[strfmt.UUID]int
	K3  map[S]int
	K4  map[uuid.UUID]int
	K5  map[time.Month]int
	K6  map[slog.Level]int
	K7  map[uuid.NullUUID]int
	K8  map[time.Time]int
	Ns  sql.NullString
	Ng  sql.Null[int]
	Url *url.URL
	Ip  net.IPNet
	Hw  net.HardwareAddr
	Loc *time.Location
	Mo  time.Month
	D   civil.Date
	Id  uuid.UUID
	I   pgtype.Interval
	Tm  pgtype.Time
	U64 pgtype.Uint64
	B   big.Int
}

// Returns its arguments.
//
//mcp:tool
func Echo(a A) A { return a }

type B struct {
	//mcp:schema json={"type":"object"}
	R Rd
}

// Takes its arguments.
//
//mcp:tool
func In(B) {}
