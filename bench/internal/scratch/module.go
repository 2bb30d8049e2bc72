// Package scratch writes and builds, in a temporary module, the programs that
// the benchmark measures. That keeps a hundred tools out of the repository.
package scratch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	rootPath  = "github.com/mcpgen/mcpgen"
	benchPath = rootPath + "/bench"
)

// Module is a temporary module that requires this checkout and the libraries it is compared with.
type Module struct {
	Dir string
	// Root is the checkout's folder.
	Root string
	// Generator is the mcpgen program.
	Generator string
}

// New makes a module in dir. The working folder must be within bench/.
func New(ctx context.Context, dir string) (*Module, error) {
	out, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", benchPath).Output()
	if err != nil {
		return nil, fmt.Errorf("run this from the bench folder: %w", err)
	}
	bench := strings.TrimSpace(string(out))
	m := &Module{Root: filepath.Dir(bench)}
	if m.Dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		if err := m.copy(filepath.Join(bench, name), name); err != nil {
			return nil, err
		}
	}
	// The module's path is below the benchmark's, so that it may import the benchmark's internal packages.
	err = m.Run(ctx, "go", "mod", "edit", "-module", benchPath+"/built", "-require", benchPath+"@v0.0.0",
		"-replace", benchPath+"="+bench, "-replace", rootPath+"="+m.Root)
	if err != nil {
		return nil, err
	}
	m.Generator = m.Program("generator")
	return m, m.Run(ctx, "go", "build", "-o", m.Generator, rootPath+"/cmd/mcpgen")
}

// Program returns where the program of that name is built.
func (m *Module) Program(name string) string { return filepath.Join(m.Dir, "bin", name) }

// Command returns a command that runs in the module.
func (m *Module) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = m.Dir, append(os.Environ(), "GOWORK=off")
	return cmd
}

// Run runs a command in the module.
func (m *Module) Run(ctx context.Context, name string, args ...string) error {
	return Finish(m.Command(ctx, name, args...))
}

// Finish runs cmd. If it fails, the error includes its output.
func Finish(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}

// Write writes a file of the module. It is executable, so that it may be a script.
func (m *Module) Write(name string, data []byte) error {
	path := filepath.Join(m.Dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o777))
}

func (m *Module) copy(path, name string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return m.Write(name, data)
}
