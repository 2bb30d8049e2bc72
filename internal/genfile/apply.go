package genfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The go command ignores a file whose name starts with a dot, so one that a killed run leaves breaks nothing.
const tempPrefix, tempSuffix = ".mcpgen-", ".tmp"

// Apply makes the changes, in order. All content is on disk before the first
// file is replaced, so a full disk changes nothing. Its error is a *fs.PathError.
func Apply(changes []Change) error {
	temps := make([]string, len(changes))
	defer func() {
		for _, temp := range temps {
			if temp != "" {
				os.Remove(temp)
			}
		}
	}()
	for i, change := range changes {
		if change.New == nil {
			continue
		}
		var err error
		if temps[i], err = change.stage(); err != nil {
			return &fs.PathError{Op: "write", Path: change.Path, Err: cause(err)}
		}
	}
	for i, change := range changes {
		if change.New == nil {
			if err := os.Remove(change.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		} else if err := change.replace(&temps[i]); err != nil {
			return &fs.PathError{Op: "write", Path: change.Path, Err: cause(err)}
		}
	}
	return nil
}

// stage writes the new content beside the file. It returns the name even with an
// error, so that the caller can remove the file.
func (c Change) stage() (temp string, err error) {
	temp = filepath.Join(filepath.Dir(c.Path), tempPrefix+rand.Text()+tempSuffix)
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if old, err := os.Stat(c.Path); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if _, err := file.Write(c.New); err != nil {
		return temp, err
	}
	if err := file.Sync(); err != nil {
		return temp, err
	}
	return temp, file.Close()
}

// replace renames the temporary file into place. If another run's Sweep has removed
// it, replace writes it again. Each run sweeps a folder only once, so the loop
// ends. A lock would avoid this, but a run could hang on it.
func (c Change) replace(temp *string) error {
	for {
		err := os.Rename(*temp, c.Path)
		if _, staged := os.Lstat(*temp); err == nil || !errors.Is(staged, fs.ErrNotExist) {
			return err
		}
		if *temp, err = c.stage(); err != nil {
			return err
		}
	}
}

// Sweep removes the temporary files that killed runs have left in dir. It is
// best effort, since they do no harm.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix) {
			os.Remove(filepath.Join(dir, name))
		}
	}
}
