package dev

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/command/process"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// project is the part of a server's source that the user can edit.
type project struct {
	// generated holds the import paths of the user's own packages that have, or had, directives.
	generated []string
	inputs    inputs
}

// listedPackage is the part of go list's output that dev uses.
type listedPackage struct {
	ImportPath, Name, Dir string
	DepOnly               bool
	Module                *struct {
		Path, Dir, GoMod string
		Main             bool
		Replace          *struct{ Version string }
	}
	GoFiles, CgoFiles, EmbedFiles, CFiles, CXXFiles, HFiles, SFiles []string
	Error                                                           *struct{ Err string }
}

const listedFields = "ImportPath,Name,Dir,DepOnly,Module,GoFiles,CgoFiles,EmbedFiles,CFiles,CXXFiles,HFiles,SFiles,Error"

// listProject finds the packages that pkg is built from. It succeeds for code that does not compile.
func listProject(ctx context.Context, dir, pkg string) (*project, error) {
	listed, err := goList(ctx, dir, pkg)
	if err != nil {
		return nil, err
	}
	if err := checkRoot(listed, pkg); err != nil {
		return nil, err
	}
	p := &project{inputs: inputs{}}
	ownModules := map[string]string{} // from path to folder
	for _, l := range listed {
		// Modules in the module cache never change. One that is replaced by a folder can.
		if m := l.Module; m != nil && (m.Main || m.Replace != nil && m.Replace.Version == "") {
			p.add(l)
			ownModules[m.Path] = m.Dir
		}
	}
	// An imported package that does not exist yet is watched too, so that creating it fixes the build.
	for _, l := range listed {
		for path, folder := range ownModules {
			if rest, ok := strings.CutPrefix(l.ImportPath, path+"/"); ok && l.Module == nil {
				p.inputs.add(filepath.Join(folder, rest, "*.go"))
			}
		}
	}
	return p, nil
}

func goList(ctx context.Context, dir, pkg string) ([]listedPackage, error) {
	cmd := exec.CommandContext(ctx, "go", "list", "-e", "-deps", "-json="+listedFields, "--", pkg)
	cmd.Dir = dir
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	var listed []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		var l listedPackage
		err = decoder.Decode(&l)
		listed = append(listed, l)
	}
	return listed, err
}

func checkRoot(listed []listedPackage, pkg string) error {
	roots := slices.DeleteFunc(slices.Clone(listed), func(l listedPackage) bool { return l.DepOnly })
	switch {
	case len(roots) != 1:
		return fmt.Errorf("%s matches %d packages; name exactly one main package", pkg, len(roots))
	case roots[0].Module == nil && roots[0].Error != nil:
		if strings.HasPrefix(roots[0].Error.Err, "no Go files in ") {
			return fmt.Errorf("%s is %w, as in 'mcpgen dev ./cmd/server'", pkg, process.ErrNotMain)
		}
		return errors.New(roots[0].Error.Err)
	case roots[0].Name != "main" && roots[0].Error == nil:
		return fmt.Errorf("%s is %w", pkg, process.ErrNotMain)
	}
	return nil
}

func (p *project) add(l listedPackage) {
	p.inputs.add(filepath.Join(l.Dir, "*.go"), l.Module.GoMod, filepath.Join(l.Module.Dir, "go.sum"))
	for _, name := range slices.Concat(l.EmbedFiles, l.CFiles, l.CXXFiles, l.HFiles, l.SFiles) {
		file := filepath.Join(l.Dir, name)
		p.inputs.add(file)
		if folder := filepath.Dir(file); folder != l.Dir {
			p.inputs.add(filepath.Join(folder, "*")) // A new file may join an embedded folder.
		}
	}
	if !l.Module.Main {
		return // As with go generate, other modules are not generated.
	}
	generated := false
	for _, name := range slices.Concat(l.GoFiles, l.CgoFiles) {
		content, _ := os.ReadFile(filepath.Join(l.Dir, name)) // The build reports a file that cannot be read.
		switch {
		case strings.HasSuffix(name, genfile.Suffix):
			generated = true
		case directive.Mentioned(content):
			generated = true
			p.addNamedFiles(l.Dir, content)
		}
	}
	if generated {
		p.generated = append(p.generated, l.ImportPath)
	}
}

// addNamedFiles adds the files that directives name, such as a description or a TOML config.
func (p *project) addNamedFiles(dir string, source []byte) {
	for line := range strings.Lines(string(source)) {
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		if !strings.HasPrefix(line, directive.Prefix) {
			continue
		}
		d := directive.Parse(line, diag.Position{}, new(diag.List)) // Generating reports its errors.
		for _, key := range []string{"doc", "file"} {
			if name := d.Get(key).Text(); name != "" {
				file := filepath.Join(dir, name)
				p.inputs.add(file)
				if d.Name == "config" {
					p.inputs.add(filepath.Join(filepath.Dir(file), "*.sql")) // its seed_file
				}
			}
		}
	}
}
