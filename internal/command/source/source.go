// Package source reads a server's tools, prompts and resources from Go
// packages, a JSON file, a TOML config, a URL or a command.
package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/diag"
)

// DefaultTimeout is how long a server has to start and send its lists.
const DefaultTimeout = 60 * time.Second

// Spec names a source. The lists from all of its Args and from its Command are joined.
type Spec struct {
	Args    []string // package patterns, JSON files, TOML configs, URLs, or "-" for Stdin
	Command []string // a stdio server and its arguments

	Dir     string        // the base of relative paths, and where Command runs; "" is the current folder
	Stdin   io.Reader     // nil is os.Stdin
	Timeout time.Duration // for each server; 0 is DefaultTimeout
	Header  http.Header   // sent to URLs
	// Warn, if set, is called when a list may be incomplete.
	Warn func(message string)

	Client Client    // what mcpgen offers a server
	Stderr io.Writer // if set, gets a copy of what Command prints to stderr
}

func (s Spec) timeout() time.Duration { return cmp.Or(s.Timeout, DefaultTimeout) }

// Mistakes is the error for a source whose files have errors with known positions.
type Mistakes diag.List

func (m Mistakes) Error() string { return strings.TrimSuffix(diag.List(m).String(), "\n") }

// Read returns what the source lists, with schemas exactly as it gives them.
func Read(ctx context.Context, spec Spec) (*contract.Contract, error) {
	if len(spec.Args)+len(spec.Command) == 0 {
		return nil, errors.New("no SOURCE: name Go packages, a JSON file, a TOML config, a URL, or -- and a command")
	}
	joined := &contract.Contract{}
	for _, read := range spec.readers() {
		part, err := read(ctx)
		if err != nil {
			return nil, err
		}
		joined.Add(part)
	}
	return joined, nil
}

type reader func(context.Context) (*contract.Contract, error)

func (s Spec) readers() []reader {
	var readers []reader
	var patterns []string
	for _, arg := range s.Args {
		if read := s.readerOf(arg); read != nil {
			readers = append(readers, func(ctx context.Context) (*contract.Contract, error) { return read(ctx, arg) })
		} else {
			patterns = append(patterns, arg)
		}
	}
	if len(patterns) > 0 {
		readers = append(readers, func(ctx context.Context) (*contract.Contract, error) { return s.readPackages(ctx, patterns) })
	}
	if len(s.Command) > 0 {
		readers = append(readers, s.readCommand)
	}
	return readers
}

// Kind is a kind of SOURCE argument.
type Kind int

// The kinds.
const (
	Packages Kind = iota
	JSON
	Config
	URL
)

// KindOf tells the kind of an argument from its form and from the files that exist.
func (s Spec) KindOf(arg string) Kind {
	lower := strings.ToLower(arg)
	info, err := os.Stat(s.path(arg))
	switch {
	case arg == "-":
		return JSON
	case hasScheme(arg):
		return URL
	case err == nil && info.IsDir(), strings.HasSuffix(lower, ".go"):
		return Packages
	case strings.HasSuffix(lower, ".toml"):
		return Config
	case err == nil, strings.HasSuffix(lower, ".json"):
		return JSON
	case hostAndPort.MatchString(arg):
		return URL // ConnectURL says that the scheme is missing.
	}
	return Packages
}

func hasScheme(arg string) bool {
	lower := strings.ToLower(arg)
	return strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://")
}

// readerOf returns the function that reads arg. It returns nil for a package
// pattern, because all packages are loaded together.
func (s Spec) readerOf(arg string) func(context.Context, string) (*contract.Contract, error) {
	switch s.KindOf(arg) {
	case JSON:
		if arg == "-" {
			return s.readStdin
		}
		return s.readFile
	case Config:
		return s.readConfig
	case URL:
		return s.readURL
	}
	return nil
}

// hostAndPort cannot match a package pattern, because an import path has no colon.
var hostAndPort = regexp.MustCompile(`^([\w.-]+|\[[\w:]+\]):\d+(/|$)`)

func (s Spec) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Dir, name)
}

func (s Spec) readStdin(context.Context, string) (*contract.Contract, error) {
	if s.Stdin == nil {
		return s.readJSON("-", "stdin", os.Stdin)
	}
	return s.readJSON("-", "stdin", s.Stdin)
}

func (s Spec) readFile(_ context.Context, name string) (*contract.Contract, error) {
	file, err := os.Open(s.path(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return s.readJSON(name, name, file)
}

func (s Spec) readJSON(arg, name string, r io.Reader) (*contract.Contract, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if arg != "-" && isProgram(data) {
		if filepath.Base(arg) == arg {
			arg = "./" + arg // A bare name would be looked for in PATH.
		}
		return nil, fmt.Errorf("%s is a program, not JSON; to start it as a stdio server, write -- %s", name, arg)
	}
	c, more, err := parsePage(name, data)
	// Only the last argument gets the warning: any later one is assumed to be the next page.
	if more && s.Warn != nil && arg == s.Args[len(s.Args)-1] {
		s.Warn(name + " has a nextCursor, so it is one page of a longer list; " +
			"save the other pages too, or give the server's URL or command")
	}
	return c, err
}

// isProgram recognizes the first bytes of a script, and of an executable for Linux, Windows or macOS.
func isProgram(data []byte) bool {
	starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	return starts("#!") || starts("\x7fELF") || starts("MZ") || starts("\xcf\xfa\xed\xfe")
}
