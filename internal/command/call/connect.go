package call

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/command/process"
	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/generate"
	"github.com/mcpgen/mcpgen/internal/genfile"
)

// mcpservePackage is the program that serves TOML configs. It has the database drivers, which mcpgen lacks.
const mcpservePackage = "github.com/mcpgen/mcpgen/cmd/mcpserve"

// connect returns a session with the server that opts name, and a function that cleans up.
func connect(ctx context.Context, opts Options, user *user) (*source.Session, func(), error) {
	spec := opts.Source
	spec.Client = user.client()
	if opts.Verbose {
		spec.Stderr = user
	}
	if spec.KindOf(opts.On) == source.URL {
		if len(spec.Command) > 0 {
			return nil, nil, errors.New("give either a URL or a command after --, not both")
		}
		session, err := spec.ConnectURL(ctx, opts.On)
		return session, func() { session.Close() }, err
	}

	command, remove, err := serverCommand(ctx, opts)
	if err != nil {
		return nil, nil, err
	}
	spec.Command = command
	session, err := spec.ConnectCommand(ctx)
	if err != nil {
		remove()
		return nil, nil, err
	}
	return session, func() {
		session.Close()
		remove()
	}, nil
}

// runsCommand reports whether the words after -- are the server's whole command.
// If there is a source, or they start with a flag, they are only its arguments.
func (o Options) runsCommand() bool {
	return o.On == "" && len(o.Source.Command) > 0 && !strings.HasPrefix(o.Source.Command[0], "-")
}

// serverCommand returns the command of a stdio server, and a function that removes any program that it built.
func serverCommand(ctx context.Context, opts Options) (command []string, remove func(), err error) {
	spec, args := opts.Source, opts.Source.Command
	if opts.runsCommand() {
		return args, func() {}, nil
	}
	var program *process.Program
	switch on := cmp.Or(opts.On, "."); spec.KindOf(on) {
	case source.JSON:
		return nil, nil, fmt.Errorf("--on takes a main package, a TOML config or a URL, and %s is none of these; "+
			"to run a program, put it after --", on)
	case source.Config:
		args = slices.Concat([]string{on}, args)
		if path := installedMcpserve(); path != "" {
			return slices.Concat([]string{path}, args), func() {}, nil
		}
		program, err = process.Build(ctx, spec.Dir, mcpservePackage)
		if err != nil && ctx.Err() == nil {
			err = fmt.Errorf("a TOML config is served by mcpserve, which is not on the PATH or in this module; "+
				"run 'go install %s@latest'", mcpservePackage)
		}
	default:
		program, err = process.Build(ctx, spec.Dir, generate.WholePackages(spec.Dir, []string{on})[0])
		switch {
		case err == nil:
		case strings.Contains(err.Error(), genfile.Suffix), strings.Contains(err.Error(), "MCPRouter"):
			err = fmt.Errorf("%w\nthe generated code may be out of date; run go generate", err)
		case opts.On == "" && errors.Is(err, process.ErrNotMain):
			err = fmt.Errorf("%w, as in --on ./cmd/server", err)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	return slices.Concat([]string{program.Path}, args), program.Remove, nil
}

// installedMcpserve looks beside this program, as in a release archive, and then on the PATH.
func installedMcpserve() string {
	self, _ := os.Executable() // If this fails, only the PATH is searched.
	for _, name := range []string{filepath.Join(filepath.Dir(self), "mcpserve"), "mcpserve"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}
