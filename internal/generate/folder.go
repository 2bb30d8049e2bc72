package generate

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

// files are the two files of a package. Both are nil if it has no directives.
type files struct{ code, contract []byte }

// compareFolder returns the changes that leave dir with the files of package
// name, and with no others that mcpgen wrote.
func compareFolder(dir, name string, want files) ([]genfile.Change, diag.List) {
	f := &folder{dir: dir}
	if want.code != nil {
		f.compare(name+genfile.Suffix, want.code, genfile.HasHeader)
		f.compare(name+genfile.ContractSuffix, want.contract, isContract)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		f.diagnostics.Errorf(diag.Position{File: dir}, "cannot read: %v", errors.Unwrap(err))
	}
	for _, entry := range entries {
		stem, ok := strings.CutSuffix(entry.Name(), genfile.Suffix)
		if ok && !entry.IsDir() && (want.code == nil || !f.sameFile(entry.Name(), name+genfile.Suffix)) {
			f.removeOrphans(stem)
		}
	}
	return f.changes, f.diagnostics
}

type folder struct {
	dir         string
	changes     []genfile.Change
	diagnostics diag.List
}

func (f *folder) compare(name string, content []byte, ours func([]byte) bool) {
	path := filepath.Join(f.dir, name)
	changes, err := genfile.Compare(path, content, ours)
	switch {
	case errors.Is(err, genfile.ErrForeign):
		f.diagnostics.Errorf(diag.Position{File: path}, "%v; rename or delete it", err)
	case err != nil:
		f.diagnostics.Errorf(diag.Position{File: path}, "cannot read: %v", err)
	}
	f.changes = append(f.changes, changes...)
}

// removeOrphans removes a generated Go file and its contract file. A contract file
// with no Go file is left alone, since it may be a copy kept for mcpgen diff. That
// is also why the contract is removed first: if the run is killed between the two,
// the next run still finds the Go file.
func (f *folder) removeOrphans(stem string) {
	code, _ := genfile.Compare(filepath.Join(f.dir, stem+genfile.Suffix), nil, genfile.HasHeader)
	if len(code) > 0 {
		contract, _ := genfile.Compare(filepath.Join(f.dir, stem+genfile.ContractSuffix), nil, isContract)
		f.changes = append(append(f.changes, contract...), code...)
	}
}

// sameFile allows for file systems that ignore letter case, where the old file
// of a package renamed from Tools to tools is its new file too.
func (f *folder) sameFile(a, b string) bool {
	if a == b || !strings.EqualFold(a, b) {
		return a == b
	}
	infoA, errA := os.Stat(filepath.Join(f.dir, a))
	infoB, errB := os.Stat(filepath.Join(f.dir, b))
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

var (
	conflictMarker = regexp.MustCompile(`(?m)^[<|=>]{7}.*$`)
	contractStart  = regexp.MustCompile(`^\s*\{\s*"format":\s*\d+,\s*"tools":\s*\[`)
)

// isContract reports whether mcpgen wrote a JSON file, which cannot have a header
// comment. A contract file is recognised by how it starts, which survives a merge
// conflict, or by its keys, which survive a formatter that sorts them.
func isContract(content []byte) bool {
	if contractStart.Match(conflictMarker.ReplaceAll(content, nil)) {
		return true
	}
	root, _ := jsontree.Parse(content)
	return root.Has("format") && root.Has("tools") && root.Has("resourceTemplates")
}
