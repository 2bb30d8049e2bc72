package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Root is the folder that the server was given. No request reads outside it.
type Root struct {
	dir string // absolute, with no symbolic links
}

// NewRoot returns the root at dir.
func NewRoot(dir string) (Root, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Root{}, fmt.Errorf("opening the root: %w", err)
	}
	return Root{dir}, nil
}

// open finds the repository that holds the chosen folder.
func (r Root) open(ctx context.Context, chosen Repository) (*repo, error) {
	name := chosen.RepoPath.orTop()
	// Both failures get the same message, so that a caller cannot learn what exists outside the root.
	dir, ok := r.resolve(filepath.Join(r.dir, name))
	if info, err := os.Stat(dir); !ok || err != nil || !info.IsDir() {
		return nil, fmt.Errorf("repo_path %q is not a folder under the root", name)
	}

	top, store, err := locate(ctx, dir)
	if inside, ok := r.resolve(top); err == nil && ok && inside != dir {
		// Commands run in the top folder, so check the repository that git finds from there.
		dir = inside
		top, store, err = locate(ctx, dir)
	}
	if err != nil {
		return nil, fmt.Errorf("opening repo_path %q: %w", name, err)
	}
	top, _ = r.resolve(top)
	_, storeInside := r.resolve(store)
	// The root itself may be a linked worktree: whoever started the server chose it.
	if top != dir || (!storeInside && dir != r.dir) {
		return nil, fmt.Errorf("the repository of repo_path %q reaches outside the root; the root must hold all of it", name)
	}
	return &repo{dir: dir}, nil
}

// locate asks git for the working tree and the git folder that it uses from dir.
// It searches upwards, and follows core.worktree and .git files wherever they lead.
func locate(ctx context.Context, dir string) (top, store string, err error) {
	places, err := (&repo{dir: dir}).output(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir")
	top, store, _ = strings.Cut(strings.TrimSuffix(places, "\n"), "\n")
	return top, store, err
}

// openAt opens a repository, and returns the hash of one of its commits.
// Commands are given that hash, never the caller's own text.
func (r Root) openAt(ctx context.Context, chosen Repository, revision Revision) (*repo, string, error) {
	repo, err := r.open(ctx, chosen)
	if err != nil {
		return nil, "", err
	}
	if revision == "" {
		revision = "HEAD"
	}
	hash, err := repo.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", string(revision)+"^{commit}")
	if foundNothing(err) {
		return nil, "", fmt.Errorf("no commit is named %q", revision)
	}
	return repo, strings.TrimSpace(hash), err
}

// resolve follows the symbolic links in path, and reports whether it is then under the root.
func (r Root) resolve(path string) (string, bool) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", false
	}
	relative, err := filepath.Rel(r.dir, path)
	return path, err == nil && filepath.IsLocal(relative)
}
