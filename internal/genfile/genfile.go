// Package genfile compares generated files with those on disk, and replaces
// them so that neither a crash nor a concurrent run leaves a file half written.
package genfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"
)

// ErrForeign is the error for a file that is in the way and was not generated.
var ErrForeign = errors.New("mcpgen did not write this file, and will not overwrite it")

// Change is a file to create, update or remove.
type Change struct {
	Path string
	Old  []byte // nil if the file is missing; line ends are LF
	New  []byte // nil if the file is to be removed
}

// Compare returns the change that gives the file at path this content, or
// removes it if content is nil. There is none if only line ends or a byte
// order mark differ, since a checkout may add those. If the file exists and the
// function ours returns false for it, the error is ErrForeign.
func Compare(path string, content []byte, ours func(old []byte) bool) ([]Change, error) {
	old, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && content == nil:
		return nil, nil
	case errors.Is(err, fs.ErrNotExist):
		return []Change{{Path: path, New: content}}, nil
	case err != nil:
		return nil, cause(err)
	}
	old = plain(old)
	switch {
	case content != nil && bytes.Equal(old, plain(content)):
		return nil, nil
	case !ours(old):
		return nil, ErrForeign
	}
	return []Change{{Path: path, Old: old, New: content}}, nil
}

// plain removes a byte order mark and turns CRLF into LF. It never returns nil.
func plain(content []byte) []byte {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	return append([]byte{}, bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))...)
}

// Status says what is wrong with the file: "missing", "orphaned" or "stale".
func (c Change) Status() string {
	switch {
	case c.Old == nil:
		return "missing"
	case c.New == nil:
		return "orphaned"
	}
	return "stale"
}

// Diff returns the change as a unified diff that calls the file name.
func (c Change) Diff(name string) string {
	before, after := "a/"+filepath.ToSlash(name), "b/"+filepath.ToSlash(name)
	switch {
	case c.Old == nil:
		before = "/dev/null"
	case c.New == nil:
		after = "/dev/null"
	}
	return udiff.Unified(before, after, string(c.Old), string(c.New))
}

// cause drops the file names from an error, which may be those of temporary files.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}
