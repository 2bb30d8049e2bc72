package scaffold

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/mcpgen/mcpgen/internal/genfile"
)

const (
	modulePath = "github.com/mcpgen/mcpgen"
	toolPath   = modulePath + "/cmd/mcpgen"
)

// userModule is the module that a server is added to.
type userModule struct {
	root  string
	file  *modfile.File
	saved []genfile.Change // go.mod and go.sum as they were
}

func findModule(dir string) (*userModule, error) {
	for root := dir; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			return readModule(root)
		}
		if filepath.Dir(root) == root {
			return nil, errors.New("no go.mod in this folder or above it; run 'go mod init example.com/hello' first")
		}
	}
}

func readModule(root string) (*userModule, error) {
	m := &userModule{root: root}
	for _, name := range []string{"go.mod", "go.sum"} {
		file := filepath.Join(root, name)
		content, err := os.ReadFile(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		m.saved = append(m.saved, genfile.Change{Path: file, New: content})
	}
	var err error
	m.file, err = modfile.Parse(m.saved[0].Path, m.saved[0].New, nil)
	if err == nil && m.file.Module == nil {
		err = fmt.Errorf("%s has no module line", m.saved[0].Path)
	}
	return m, err
}

func (m *userModule) restore() error { return genfile.Apply(m.saved) }

// Upgrade is a module whose required version went up, or "go" for the go line.
type Upgrade struct{ Path, From, To string }

// upgrades compares go.mod as it is on disk with go.mod as it was first read.
func (m *userModule) upgrades() ([]Upgrade, error) {
	now, err := readModule(m.root)
	if err != nil {
		return nil, err
	}
	var upgrades []Upgrade
	if before, after := m.file.Go, now.file.Go; before != nil && after != nil && before.Version != after.Version {
		upgrades = append(upgrades, Upgrade{"go", before.Version, after.Version})
	}
	versions := map[string]string{}
	for _, required := range m.file.Require {
		versions[required.Mod.Path] = required.Mod.Version
	}
	for _, required := range now.file.Require {
		before, existed := versions[required.Mod.Path]
		if existed && semver.Compare(before, required.Mod.Version) < 0 {
			upgrades = append(upgrades, Upgrade{required.Mod.Path, before, required.Mod.Version})
		}
	}
	return upgrades, nil
}

// serverName is the name that go build would give the program in dir.
func (m *userModule) serverName(dir string) string {
	if dir != m.root {
		return filepath.Base(dir)
	}
	prefix, _, _ := module.SplitPathVersion(m.file.Module.Mod.Path)
	return path.Base(prefix)
}

// addTool adds mcpgen as a tool. If the module already requires or replaces mcpgen, that version stays.
func (m *userModule) addTool(ctx context.Context, version string) error {
	chosen := m.file.Module.Mod.Path == modulePath ||
		slices.ContainsFunc(m.file.Require, func(r *modfile.Require) bool { return r.Mod.Path == modulePath }) ||
		slices.ContainsFunc(m.file.Replace, func(r *modfile.Replace) bool { return r.Old.Path == modulePath })
	if chosen {
		return m.run(ctx, "mod", "edit", "-tool", toolPath)
	}
	// A build from a changed checkout has no version that can be fetched.
	if !semver.IsValid(version) || semver.Build(version) != "" {
		version = "latest"
	}
	return m.run(ctx, "get", "-tool", toolPath+"@"+version)
}

func (m *userModule) tidy(ctx context.Context) error {
	if err := m.run(ctx, "mod", "tidy"); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(m.root, "vendor", "modules.txt")); err == nil {
		return m.run(ctx, "mod", "vendor")
	}
	return nil
}

func (m *userModule) run(ctx context.Context, args ...string) error {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = m.root
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, bytes.TrimSpace(output))
	}
	return nil
}
