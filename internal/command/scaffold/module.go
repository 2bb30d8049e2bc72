package scaffold

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	file  goMod
	saved []genfile.Change // go.mod and go.sum as they were
}

// goMod is a go.mod file, as 'go mod edit -json' prints it.
type goMod struct {
	Module  module.Version
	Go      string
	Require []module.Version
	Replace []replacement
}

type replacement struct{ Old module.Version }

func findModule(ctx context.Context, dir string) (*userModule, error) {
	for root := dir; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			return readModule(ctx, root)
		}
		if filepath.Dir(root) == root {
			return nil, errors.New("no go.mod in this folder or above it; run 'go mod init example.com/hello' first")
		}
	}
}

func readModule(ctx context.Context, root string) (*userModule, error) {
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
	m.file, err = m.readGoMod(ctx)
	if err == nil && m.file.Module.Path == "" {
		err = fmt.Errorf("%s has no module line", m.saved[0].Path)
	}
	return m, err
}

func (m *userModule) readGoMod(ctx context.Context) (goMod, error) {
	var file goMod
	output, err := m.output(ctx, "mod", "edit", "-json")
	if err == nil {
		err = json.Unmarshal(output, &file)
	}
	return file, err
}

func (m *userModule) restore() error { return genfile.Apply(m.saved) }

// Upgrade is a module whose required version went up, or "go" for the go line.
type Upgrade struct{ Path, From, To string }

// upgrades compares go.mod as it is on disk with go.mod as it was first read.
func (m *userModule) upgrades(ctx context.Context) ([]Upgrade, error) {
	now, err := m.readGoMod(ctx)
	if err != nil {
		return nil, err
	}
	var upgrades []Upgrade
	if before, after := m.file.Go, now.Go; before != "" && after != "" && before != after {
		upgrades = append(upgrades, Upgrade{"go", before, after})
	}
	versions := map[string]string{}
	for _, required := range m.file.Require {
		versions[required.Path] = required.Version
	}
	for _, required := range now.Require {
		before, existed := versions[required.Path]
		if existed && semver.Compare(before, required.Version) < 0 {
			upgrades = append(upgrades, Upgrade{required.Path, before, required.Version})
		}
	}
	return upgrades, nil
}

// serverName is the name that go build would give the program in dir.
func (m *userModule) serverName(dir string) string {
	if dir != m.root {
		return filepath.Base(dir)
	}
	prefix, _, _ := module.SplitPathVersion(m.file.Module.Path)
	return path.Base(prefix)
}

// addTool adds mcpgen as a tool. If the module already requires or replaces mcpgen, that version stays.
func (m *userModule) addTool(ctx context.Context, version string) error {
	chosen := m.file.Module.Path == modulePath ||
		slices.ContainsFunc(m.file.Require, func(r module.Version) bool { return r.Path == modulePath }) ||
		slices.ContainsFunc(m.file.Replace, func(r replacement) bool { return r.Old.Path == modulePath })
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
	_, err := m.output(ctx, args...)
	return err
}

// output runs the go command in the module, and returns what it prints to stdout.
func (m *userModule) output(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = m.root, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout, nil
}
