// Package spec is a TOML config as plain data: what mcpgen writes as a literal
// and mcpserve builds at start-up. Both have checked it before it is run, and
// nothing checks it again, so it is not for writing by hand.
package spec

import "time"

// Config says how to run a config's tools, prompts and resources. How they are
// listed is in the router that goes with it.
type Config struct {
	Database  Database
	Backend   Backend
	Tools     []Tool
	Prompts   []Prompt
	Resources []Resource
}

// Dialect is a kind of database.
type Dialect string

// The dialects.
const (
	SQLite   Dialect = "sqlite"
	Postgres Dialect = "postgres"
	MySQL    Dialect = "mysql"
	Athena   Dialect = "athena"
)

// Database is the [database] section.
type Database struct {
	Dialect Dialect
	// Source is a SQLite file, ":memory:", or a server's URL.
	Source Setting
	// Seed is the SQL that fills an in-memory SQLite database.
	Seed           string
	QueryTimeout   time.Duration
	ConnectTimeout time.Duration
	MaxConnections int
}

// Backend is the [backend] section.
type Backend struct {
	BaseURL      Setting
	Auth         Auth
	Timeout      time.Duration
	Retries      int
	RetryBackoff time.Duration
	UserAgent    string
	Headers      []Pair
}

// AuthType is a way to authenticate to the backend. It is empty for none.
type AuthType string

// The authentication types.
const (
	APIKey            AuthType = "api_key"
	Bearer            AuthType = "bearer"
	Basic             AuthType = "basic"
	ClientCredentials AuthType = "oauth2_client_credentials"
	Passthrough       AuthType = "oauth_passthrough"
)

// Auth is the [backend.auth] section.
type Auth struct {
	Type AuthType
	// Optional sends requests without a credential that is missing.
	Optional bool
	// Query and Headers hold API keys.
	Query, Headers []Pair
	// User is a user name or a client ID.
	User Setting
	// Secret is a token, a password or a client secret.
	Secret       Setting
	TokenURL     Setting
	Scopes       []string
	TargetHeader string
}

// Setting is a literal value, or the name of the environment variable that holds it.
type Setting struct {
	Text string
	Env  string
}

// Pair is a header or a query parameter.
type Pair struct {
	Name  string
	Value Setting
}

// Tool is one tool. It has SQL, or Method and Path, or Script.
type Tool struct {
	Name         string
	SQL          string
	Method, Path string
	Script       string
	BaseURL      Setting
	// Headers are sent with each of the tool's requests, and replace the backend's of the same name.
	Headers []Pair
	// Body is empty if the config does not say. The body is then JSON, and is left out when it has no members.
	Body   Encoding
	Params []Param
	// Closed refuses arguments that are not among Params.
	Closed   bool
	ReadOnly bool
	// Structured sends the result as structuredContent too.
	Structured bool
	// Select lists the JSON paths of the result to send. Nil means all.
	Select []string
	// Budget, if not zero, is the size in bytes that the result is shortened to.
	// If the tool is ReadOnly, it also takes the argument "result_offset".
	Budget int
}

// Encoding is the format of a request's body.
type Encoding string

// The encodings.
const (
	JSONBody Encoding = "json"
	FormBody Encoding = "form"
)

// Place is a part of a request.
type Place string

// The places.
const (
	InPath   Place = "path"
	InQuery  Place = "query"
	InHeader Place = "header"
	InBody   Place = "body"
)

// Param is one parameter of a tool.
type Param struct {
	Name     string
	Required bool
	// Default is JSON, or empty.
	Default    string
	AllowSlash bool
	Type       Type

	// In is empty if the tool's method and path decide where the parameter is sent.
	In Place
	// WireName is the name in the request, or empty if that is Name.
	WireName string
	// Explode sends a list as repeated keys.
	Explode bool
	// EncodeSlash sends a slash in a path value as %2F.
	EncodeSlash bool

	// Schema is a JSON Schema that the value must also match, or empty.
	Schema string
	// Nullable is true if Schema allows null, which then differs from an absent value.
	Nullable bool
	// Patterns holds those patterns in Schema that are written differently in Go.
	Patterns []Pattern
}

// Pattern is a regular expression as a schema gives it, and in Go's syntax.
type Pattern struct {
	Source, Regexp string
}

// Kind is a JSON Schema type. It is empty for any value.
type Kind string

// The kinds.
const (
	String  Kind = "string"
	Integer Kind = "integer"
	Number  Kind = "number"
	Boolean Kind = "boolean"
	Array   Kind = "array"
	Object  Kind = "object"
)

// Type is what a value must be.
type Type struct {
	Kind Kind
	// Enum holds the allowed values: the texts of strings, and otherwise JSON.
	Enum []string
	// Minimum and Maximum are JSON numbers, or empty.
	Minimum, Maximum               string
	MinLength, MaxLength, MaxItems *int
	// Pattern is as the schema gives it, and Regexp is the same in Go's syntax.
	Pattern, Regexp string
	Format          string
	// Items is set on every array.
	Items *Type
}

// Prompt is a prompt made of resources.
type Prompt struct {
	Name string
	// Resources holds the URIs of declared resources.
	Resources []string
	// Params are strings.
	Params []Param
}

// Resource is a fixed text.
type Resource struct {
	URI     string
	Content string
}
