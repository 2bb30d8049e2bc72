//mcp:package types=natural
//mcp:type Level json={"enum":["low","high"]}
package tools

import (
	"encoding/json"
	"encoding/json/jsontext"
	"time"
	"uuid"
)

type Secret struct{ Password string }

func (Secret) MarshalJSONTo(e *jsontext.Encoder) error {
	return e.WriteToken(jsontext.String("[redacted]"))
}

// Outranks has MarshalJSON too, by promotion, which encoding/json then ignores.
type Outranks struct{ time.Time }

func (*Outranks) MarshalJSONTo(e *jsontext.Encoder) error { return e.WriteToken(jsontext.True) }

type Token struct{ Value string }

func (Token) AppendText(b []byte) ([]byte, error) { return append(b, "***"...), nil }

type Login struct {
	Secret   Secret
	Promoted struct{ Secret }
	Outranks Outranks
	Token    Token
	ByToken  map[Token]int
}

var login = &Login{
	Secret: Secret{"hunter2"}, Promoted: struct{ Secret }{Secret{"hunter2"}},
	Token: Token{"hunter2"}, ByToken: map[Token]int{{"hunter2"}: 1},
}

// Returns values that hide their fields.
//
//mcp:tool
func Secrets() *Login { return login }

// Returns what encoding/json writes for them.
//
//mcp:tool
func SecretsAsJSON() (string, error) { return asJSON(login) }

type Level struct{ high bool }

func (l Level) MarshalJSONTo(e *jsontext.Encoder) error {
	return e.WriteToken(jsontext.String(map[bool]string{false: "low", true: "high"}[l.high]))
}

func (l *Level) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	token, err := d.ReadToken()
	l.high = token.String() == "high"
	return err
}

type Page struct {
	Limit int `json:"limit"`
}

type Rest struct {
	Known   int            `json:"known"`
	Unknown jsontext.Value `json:",embed"`
}

type Args struct {
	Page   Page             `json:",embed"`
	Named  *Page            `json:"named,embed,omitempty"`
	Level  Level            `json:"level"`
	ID     uuid.UUID        `json:"id,omitzero"`
	Rest   *Rest            `json:"rest,omitempty"`
	Labels map[string]uint8 `json:",embed"`
}

// Returns its arguments.
//
//mcp:tool
func Echo(args Args) Args { return args }

// Returns what encoding/json writes for its arguments.
//
//mcp:tool
func EchoAsJSON(args Args) (string, error) { return asJSON(&args) }

// Returns an embedded map that repeats a field.
//
//mcp:tool
func Clash() Args { return Args{Labels: map[string]uint8{"limit": 1}} }

func asJSON(v any) (string, error) {
	text, err := json.Marshal(v)
	return string(text), err
}
