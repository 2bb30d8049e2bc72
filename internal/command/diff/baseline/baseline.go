// Package baseline reads the contract files that Go packages had at a git ref.
package baseline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/generate"
	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/sorted"
)

// Baseline is what some packages offered at a ref.
type Baseline struct {
	Contract *contract.Contract
	Files    int // how many contract files it came from
	// Patterns are the given patterns, without those whose packages have all been deleted since the ref.
	Patterns []string
}

// Read finds the contract files at ref whose folders the package patterns
// match, as the go command would match them from dir.
func Read(ctx context.Context, dir, ref string, patterns []string) (*Baseline, error) {
	repo, err := open(ctx, dir)
	if err != nil {
		return nil, err
	}
	files, err := repo.files(ctx, ref)
	if err != nil {
		return nil, err
	}
	b := &Baseline{Contract: &contract.Contract{}}
	var chosen []file
	for _, text := range generate.WholePackages(dir, patterns) {
		p, err := repo.pattern(ctx, text)
		if err != nil {
			return nil, err
		}
		matches := p.contracts(files)
		if len(matches) == 0 || p.exists(repo.root) {
			b.Patterns = append(b.Patterns, text)
		}
		chosen = append(chosen, matches...)
	}
	sorted.InPlace(chosen, func(a, b file) int { return strings.Compare(a.path, b.path) })
	for _, f := range slices.Compact(chosen) {
		data, err := run(ctx, dir, "git", "cat-file", "blob", f.object)
		if err != nil {
			return nil, err
		}
		part, err := source.ParseJSON(ref+":"+f.path, []byte(data))
		if err != nil {
			return nil, err
		}
		b.Contract.Add(part)
		b.Files++
	}
	return b, nil
}

// repository is the git work tree that holds dir.
type repository struct {
	dir    string
	root   string
	prefix string // dir, from root, with slashes
}

// file is a contract file or a go.mod in a commit.
type file struct{ path, object string }

func open(ctx context.Context, dir string) (*repository, error) {
	out, err := run(ctx, dir, "git", "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, fmt.Errorf("--base needs a git work tree: %w", err)
	}
	root, prefix, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	return &repository{dir: dir, root: root, prefix: prefix}, nil
}

func (r *repository) files(ctx context.Context, ref string) ([]file, error) {
	if ref == "" || strings.HasPrefix(ref, "-") {
		return nil, fmt.Errorf("%q is not a git ref; give a branch, a tag or a commit", ref)
	}
	commit, err := run(ctx, r.dir, "git", "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("git has no commit %q; in a shallow clone, fetch it first", ref)
	}
	listing, err := run(ctx, r.dir, "git", "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", strings.TrimSpace(commit))
	if err != nil {
		return nil, err
	}
	var files []file
	code := goFiles{}
	for entry := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(entry, "\t")
		if strings.HasSuffix(name, genfile.ContractSuffix) || path.Base(name) == "go.mod" {
			files = append(files, file{path: name, object: head[strings.LastIndexByte(head, ' ')+1:]})
		} else if strings.HasSuffix(name, ".go") {
			code[path.Dir(name)] = append(code[path.Dir(name)], name)
		}
	}
	return slices.DeleteFunc(files, code.isCopy), nil
}

// goFiles lists a commit's Go files by folder.
type goFiles map[string][]string

// isCopy reports whether a contract file is a saved copy, and not a package's own. That is so if its
// folder has no Go files, or has generated Go under another name. A missing generated Go file alone
// proves nothing, since not everyone commits it.
func (g goFiles) isCopy(f file) bool {
	stem, isContract := strings.CutSuffix(f.path, genfile.ContractSuffix)
	beside := g[path.Dir(f.path)]
	if !isContract || slices.Contains(beside, stem+genfile.Suffix) {
		return false
	}
	return len(beside) == 0 || slices.ContainsFunc(beside, func(name string) bool {
		return strings.HasSuffix(name, genfile.Suffix)
	})
}

// run runs a command and returns its stdout. If it fails, the error holds its stderr.
func run(ctx context.Context, dir, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = fmt.Errorf("%s: %s", name, bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}
