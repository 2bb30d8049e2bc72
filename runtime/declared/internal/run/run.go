// Package run holds the types that package declared shares with the package of each kind of tool.
package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// Func runs a tool.
type Func func(ctx context.Context, in Input) (Result, error)

// Input is one call.
type Input struct {
	// Args has a value for each of the tool's parameters.
	Args []Value
	// MaxBytes is where the server would cut the result.
	MaxBytes int
}

// Result is what a tool returns: compact JSON, or else plain text.
type Result struct {
	JSON []byte
	Text string
	// Notice, if not empty, is the JSON that says what was cut.
	Notice string
	// Link is the reply's Link header, if that leads to other pages.
	Link string
}

// Set collects the tools of a config as each kind opens its own.
type Set struct {
	Funcs   map[string]Func
	Closers []io.Closer
	// Backend is shared by HTTP and script tools, so that they hold one token.
	Backend Backend
	// NewCheck returns the check of a parameter's schema. It is nil unless package paramschema is linked.
	NewCheck func(spec.Param) Check
}

// Check checks an argument against its schema. It may remove null properties from the value.
type Check func(*Value) error

// Close releases what the tools hold.
func (s *Set) Close() error {
	var errs []error
	for _, closer := range s.Closers {
		errs = append(errs, closer.Close())
	}
	return errors.Join(errs...)
}

// Backend makes a tool's HTTP requests.
type Backend interface {
	Do(ctx context.Context, request Request) (Result, error)
}

// Request is one request to the backend.
type Request struct {
	Tool   string
	Method string
	// Path follows the tool's base URL, and may end in a query.
	Path  string
	Query url.Values
	// Header is added to the tool's and the backend's headers, and replaces those of the same name.
	Header map[string]string
	// Body is nil if there is none.
	Body []byte
	// Encoding is the format of Body. If it is empty, Body is JSON, but a
	// Content-Type among the backend's headers is kept.
	Encoding spec.Encoding
}

// Env looks environment variables up.
type Env func(name string) (string, bool)

// Resolve returns a setting's value. A variable that is unset or blank is an
// error that names it and the config's key.
func (e Env) Resolve(key string, setting spec.Setting) (string, error) {
	if setting.Env == "" {
		return setting.Text, nil
	}
	value, _ := e(setting.Env)
	value = strings.TrimSpace(value)
	if value == "" {
		return "", fmt.Errorf("%s needs the environment variable %s, which is unset or blank", key, setting.Env)
	}
	return value, nil
}

// maxDepth keeps JSON from a backend or a database within the server's own limit on nesting.
const maxDepth = 200

// IsJSON reports whether data is one JSON value that a result may hold.
func IsJSON(data []byte) bool { return jsonscan.Check(data, maxDepth) == nil }

// IsLooseJSON is like IsJSON, but allows a repeated key.
func IsLooseJSON(data []byte) bool {
	var s jsonscan.Scanner
	s.Reset(data, maxDepth)
	s.Raw()
	return s.End() == nil
}
