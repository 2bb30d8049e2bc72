package baseline

import (
	"context"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// pattern is a package pattern, as a pattern of folders in the repository. The
// go command cannot match it, since the folders may no longer exist.
type pattern struct {
	base   string // the folder above its first wildcard
	folder *regexp.Regexp
}

func (r *repository) pattern(ctx context.Context, text string) (*pattern, error) {
	folder, err := r.folderOf(ctx, text)
	if err != nil {
		return nil, err
	}
	if folder == ".." || strings.HasPrefix(folder, "../") {
		return nil, fmt.Errorf("%s is outside the git repository", text)
	}
	folder = path.Join("/", folder)
	base := folder
	if before, _, wild := strings.Cut(folder, "..."); wild {
		base = path.Dir(before + "x")
	}
	expr := strings.ReplaceAll(regexp.QuoteMeta(folder), `\.\.\.`, ".*")
	if parent, ok := strings.CutSuffix(expr, "/.*"); ok {
		expr = parent + "(/.*)?"
	}
	matcher, err := regexp.Compile("^" + expr + "$")
	return &pattern{base: base, folder: matcher}, err
}

// folderOf turns a relative path, an absolute path or an import path into a path from the repository's root.
func (r *repository) folderOf(ctx context.Context, text string) (string, error) {
	if slashed := filepath.ToSlash(text); build.IsLocalImport(slashed) {
		return path.Join(r.prefix, slashed), nil
	}
	if filepath.IsAbs(text) {
		return r.relative(text)
	}
	modules, err := run(ctx, r.dir, "go", "list", "-m", "-f", "{{.Path}} {{.Dir}}")
	if err != nil {
		return "", err
	}
	// Backwards through the sorted list, a nested module comes before its parent.
	for _, line := range slices.Backward(sorted.Distinct(slices.Collect(strings.Lines(modules)))) {
		module, dir, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		if rest, ok := strings.CutPrefix(text+"/", module+"/"); ok {
			return r.relative(filepath.Join(dir, rest))
		}
	}
	return "", fmt.Errorf("%s is not a package of this module; with --base, name packages as in ./... or ./tools", text)
}

// relative returns an absolute path as a path from the repository's root. It starts from dir, and not
// from root, because git resolves symbolic links in root and the path may contain them.
func (r *repository) relative(absolute string) (string, error) {
	dir, err := filepath.Abs(r.dir)
	if err != nil {
		return "", err
	}
	rel, err := filepath.Rel(dir, absolute)
	return path.Join(r.prefix, filepath.ToSlash(rel)), err
}

// contracts returns the contract files in the folders that p matches.
func (p *pattern) contracts(files []file) []file {
	modules := map[string]bool{}
	for _, f := range files {
		if path.Base(f.path) == "go.mod" {
			modules[path.Dir("/"+f.path)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(f file) bool {
		folder := path.Dir("/" + f.path)
		if !strings.HasSuffix(f.path, genfile.ContractSuffix) || !p.folder.MatchString(folder) {
			return true
		}
		for ; len(folder) > len(p.base); folder = path.Dir(folder) {
			if modules[folder] || isSkipped(path.Base(folder)) {
				return true
			}
		}
		return false
	})
}

// isSkipped reports whether the go command's "..." skips a folder.
func isSkipped(name string) bool {
	return name == "testdata" || name == "vendor" || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}

// exists reports whether p matches any Go file in the work tree.
func (p *pattern) exists(root string) (found bool) {
	// A folder that cannot be read holds nothing that could be loaded.
	_ = fs.WalkDir(os.DirFS(root), path.Join(".", p.base), func(name string, _ fs.DirEntry, _ error) error {
		found = strings.HasSuffix(name, ".go") && p.folder.MatchString(path.Dir("/"+name))
		if found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
