package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"unicode"
)

// The types that the tools share. A type's description, constraints and
// Validate method apply in every argument struct that uses it. Each zero value
// means the default, so Go callers can omit the same arguments that a model can.

// Repository chooses one of the repositories under the root.
type Repository struct {
	// A folder of the repository, relative to the server's root. The root itself if left out.
	RepoPath Path `json:"repo_path,omitempty"`
}

// Revision is one commit: a hash, a branch, a tag, or a form such as HEAD~2. HEAD if left out.
//
//mcp:schema maxLength=256
type Revision string

// Validate refuses what git would read as something other than a commit's name.
func (r Revision) Validate() error {
	name := string(r)
	switch {
	case strings.HasPrefix(name, "-"):
		return errors.New(`a revision cannot start with "-"`)
	case strings.HasPrefix(name, "^"), strings.Contains(name, ".."):
		return errors.New("a revision names one commit, not a range")
	case strings.Contains(name, ":"):
		return errors.New(`a revision cannot hold ":"; give the file as path`)
	case strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("a revision cannot hold control characters")
	}
	return nil
}

// Path is a file or folder, relative to the top of the repository. Wildcards are not expanded.
//
//mcp:schema maxLength=4096
type Path string

// Validate refuses a path that is absolute or climbs out of its folder.
func (p Path) Validate() error {
	if !filepath.IsLocal(p.orTop()) || strings.ContainsRune(string(p), 0) {
		return errors.New(`a path must be relative, and cannot climb out with ".."`)
	}
	return nil
}

func (p Path) orTop() string { return cmp.Or(string(p), ".") }

// Limit is the most entries to return. 50 if left out.
//
//mcp:schema minimum=1 maximum=1000
type Limit uint

func (l Limit) orDefault() int { return cmp.Or(int(l), 50) }

// maxLine keeps one minified file from filling a result.
const maxLine = 500

func clip(line string) string {
	line = strings.TrimSuffix(line, "\r")
	if len(line) <= maxLine {
		return line
	}
	return strings.ToValidUTF8(line[:maxLine], "") + "…"
}
