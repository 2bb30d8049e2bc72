package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNotMain means that Build was given a library, or a folder with no Go files.
var ErrNotMain = errors.New("not a main package; name the package that has the server's main function")

// Program is a built Go program in a temporary folder.
type Program struct {
	Path string
	temp string
}

// Remove deletes the program.
func (p *Program) Remove() { _ = os.RemoveAll(p.temp) }

// Build builds the main package pkg, as the go command finds it from dir.
// The error of a failed build is what the go command printed.
func Build(ctx context.Context, dir, pkg string) (*Program, error) {
	temp, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "mcpgen-")
	if err != nil {
		return nil, err
	}
	program := &Program{temp: temp}
	program.Path, err = buildInto(ctx, dir, pkg, temp)
	if err != nil {
		program.Remove()
		return nil, err
	}
	return program, nil
}

func buildInto(ctx context.Context, dir, pkg, temp string) (path string, err error) {
	// Given a folder, go build names the program after its package and builds only main packages.
	bin := filepath.Join(temp, "bin")
	// As with go run, there is no version control stamp, which would run git on each build.
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", bin+string(filepath.Separator), "--", pkg)
	var output bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &output
	cmd.Env = append(cmd.Environ(), "GOTMPDIR="+temp) // so that Remove also cleans up after a killed build
	build, err := Start(cmd)
	if err != nil {
		return "", err
	}
	defer build.Stdout.Close()
	select {
	case <-build.exited:
	case <-ctx.Done():
		_ = build.Stop(0)
		return "", context.Cause(ctx)
	}

	switch printed := strings.TrimSpace(output.String()); {
	case strings.Contains(printed, "no main packages"), strings.HasPrefix(printed, "no Go files in "):
		return "", fmt.Errorf("%s is %w", pkg, ErrNotMain)
	case !cmd.ProcessState.Success():
		return "", errors.New("go build failed:\n" + printed)
	}
	programs, _ := os.ReadDir(bin) // The folder is missing if no package matched.
	if len(programs) != 1 {
		return "", fmt.Errorf("%s matches %d main packages; name exactly one", pkg, len(programs))
	}
	return filepath.Join(bin, programs[0].Name()), nil
}
