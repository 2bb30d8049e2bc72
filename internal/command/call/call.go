// Package call calls one tool of a server in any language, for mcpgen call.
package call

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/text"
)

// ErrTool means that the tool reported an error, which has been printed.
var ErrTool = errors.New("the tool reported an error")

// Options say what to call, and how to talk to the user.
type Options struct {
	// On is a main package, a TOML config or a URL. If it is empty, the server
	// is Source.Command, or else the package in the current folder.
	On     string
	Source source.Spec

	Tool      string   // "" lists the tools
	Arguments []string // key=value pairs, or one JSON object, or "-" to read that from Stdin

	Help    bool // describe Tool, and do not call it
	JSON    bool
	NoCheck bool // send a tool name or arguments that the server's list does not allow
	Verbose bool // show the server's stderr

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Interactive is true if a user types on Stdin, and so can answer questions.
	Interactive bool
	// ShowProgress is true if a user watches Stderr.
	ShowProgress bool
}

// Run connects to the server, does what opts ask, and prints the outcome.
// Any process that it started has exited when it returns.
func Run(ctx context.Context, opts Options) error {
	out, err := run(ctx, opts)
	if err != nil {
		// Errors quote tool names, schemas and messages that came from the server.
		return errors.New(text.ForTerminal(err.Error()))
	}
	// Printing comes after the cleanup in run, because a closed stdout ends this process at once.
	w := opts.Stdout
	if out.toolFailed && !opts.JSON {
		w = opts.Stderr
	}
	_, err = io.WriteString(w, text.ForTerminal(out.text))
	if err == nil && out.toolFailed {
		return ErrTool
	}
	return err
}

type output struct {
	text       string
	toolFailed bool
}

func run(ctx context.Context, opts Options) (output, error) {
	if opts.toolIsSource() {
		return output{}, fmt.Errorf("%q looks like a server, not a tool; put --on before it", opts.Tool)
	}
	words, err := readWords(ctx, opts.Arguments, opts.Stdin)
	if err != nil {
		return output{}, err
	}
	user := newUser(opts)
	session, closeSession, err := connect(ctx, opts, user)
	if err != nil {
		return output{}, err
	}
	defer closeSession()

	tools, err := session.Tools(ctx)
	if err != nil {
		return output{}, err
	}
	if opts.Tool == "" {
		return output{text: formatTools(tools, opts.JSON)}, nil
	}
	tool, err := findTool(tools, opts)
	switch {
	case err != nil && (opts.Help || !opts.NoCheck):
		return output{}, err
	case opts.Help:
		return output{text: formatTool(tool, opts.JSON)}, nil
	}

	input := newInput(tool.Get("inputSchema"))
	arguments, err := input.parse(words)
	if err == nil && !opts.NoCheck {
		err = input.check(arguments)
	}
	if err != nil {
		return output{}, fmt.Errorf("%w\nnothing was sent; add --help to see the parameters of %s", err, opts.Tool)
	}
	result, err := callTool(ctx, session, user, opts.Tool, arguments)
	if err != nil {
		return output{}, session.Fail(explainRefusal(err, opts.Interactive))
	}
	return output{text: formatResult(result, opts.JSON), toolFailed: result.Get("isError").IsTrue()}, nil
}

// toolIsSource reports whether the user named the server without --on, as the other commands take it.
func (o Options) toolIsSource() bool {
	if o.On != "" || o.runsCommand() || o.NoCheck {
		return false
	}
	kind := o.Source.KindOf(o.Tool)
	if kind == source.Config {
		_, err := os.Stat(filepath.Join(o.Source.Dir, o.Tool)) // A tool's own name may end in .toml.
		return err == nil || strings.Contains(o.Tool, "/")
	}
	first, _, _ := strings.Cut(filepath.ToSlash(o.Tool), "/")
	return kind == source.URL || first == "." || first == ".."
}

func findTool(tools []contract.Entry, opts Options) (*jsontree.Value, error) {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name()
	}
	if i := slices.Index(names, opts.Tool); i >= 0 {
		return tools[i].JSON, nil
	}
	advice := "leave out the name to list the tools (prompts and resources cannot be called)"
	if !opts.runsCommand() && opts.Source.KindOf(opts.On) == source.Packages {
		advice += "\nif you have just added this tool, run go generate, and check that the server is given its router"
	}
	return nil, fmt.Errorf("unknown tool %q; %s", opts.Tool, diag.SuggestOr(opts.Tool, names, advice))
}
