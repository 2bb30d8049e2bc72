// Package scaffold starts a working server inside a user's module.
package scaffold

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/generate"
	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

//go:embed template
var templates embed.FS

// Server is what Create made.
type Server struct {
	Name  string
	Dir   string
	Files []string
	// Upgrades lists the requirements in go.mod that mcpgen needs in a later version.
	Upgrades []Upgrade

	folders []string // the folders that Create made, innermost first
}

// Create writes a server and its test into dir, makes mcpgen at version a tool
// of the module, and generates. If it fails, the module is left as it was.
func Create(ctx context.Context, dir, version string) (*Server, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	mod, err := findModule(ctx, abs)
	if err != nil {
		return nil, err
	}
	existing, err := os.ReadDir(abs)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range existing {
		if strings.EqualFold(filepath.Ext(entry.Name()), ".go") {
			return nil, fmt.Errorf("%s is already there; name a folder without Go files, as in 'mcpgen init cmd/server'",
				filepath.Join(dir, entry.Name()))
		}
	}
	server := &Server{Name: mod.serverName(abs), Dir: abs}
	if err := server.build(ctx, mod, version); err != nil {
		return nil, errors.Join(err, server.remove(), mod.restore())
	}
	return server, nil
}

func (s *Server) build(ctx context.Context, mod *userModule, version string) error {
	if err := mod.addTool(ctx, version); err != nil {
		return err
	}
	if err := s.writeSource(); err != nil {
		return err
	}
	if err := mod.tidy(ctx); err != nil {
		return err
	}
	var err error
	if s.Upgrades, err = mod.upgrades(ctx); err != nil {
		return err
	}
	outputs, diagnostics, err := generate.Plan(ctx, s.Dir, ".")
	if err != nil {
		return err
	}
	if diagnostics.HasErrors() || len(outputs) != 1 {
		return fmt.Errorf("cannot generate:\n%s", strings.TrimSpace(diagnostics.String()))
	}
	return s.write(outputs[0].Changes)
}

func (s *Server) writeSource() error {
	var changes []genfile.Change
	for _, name := range []string{"main.go", "main_test.go"} {
		content, err := templates.ReadFile("template/" + name + ".txt")
		if err != nil {
			return err
		}
		content = bytes.ReplaceAll(content, []byte("SERVER_NAME"), []byte(strconv.Quote(s.Name)))
		changes = append(changes, genfile.Change{Path: filepath.Join(s.Dir, name), New: content})
	}
	for dir := s.Dir; isMissing(dir); dir = filepath.Dir(dir) {
		s.folders = append(s.folders, dir)
	}
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return err
	}
	return s.write(changes)
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func (s *Server) write(changes []genfile.Change) error {
	if err := genfile.Apply(changes); err != nil {
		return err
	}
	for _, change := range changes {
		s.Files = append(s.Files, change.Path)
	}
	return nil
}

func (s *Server) remove() error {
	var errs []error
	for _, path := range slices.Concat(s.Files, s.folders) {
		if !isMissing(path) {
			errs = append(errs, os.Remove(path))
		}
	}
	return errors.Join(errs...)
}

// HostConfig returns the JSON that registers the server with a host. Its paths
// are absolute, because a host has a folder and a PATH of its own.
func (s *Server) HostConfig() []byte {
	goCommand, err := exec.LookPath("go")
	if err != nil {
		goCommand = "go"
	}
	launch := jsontree.NewObject().
		Set("command", jsontree.NewString(goCommand)).
		Set("args", jsontree.NewStrings("-C", s.Dir, "run", "."))
	return jsontree.NewObject().Set("mcpServers", jsontree.NewObject().Set(s.Name, launch)).Indented()
}
