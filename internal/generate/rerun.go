package generate

import (
	"path/filepath"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/genfile"
)

// RerunWarnings returns a warning for each removed Go file that go generate may
// be about to read. It lists the files before it runs anything, and stops at
// one that is gone. current is the path of the file with the //go:generate line.
func RerunWarnings(written []Output, current string) diag.List {
	var warnings diag.List
	for _, output := range written {
		for _, change := range output.Changes {
			// go generate reads the files of a package in the order of their names.
			alreadyRead := output.Dir == filepath.Dir(current) && change.Path < current
			if change.New == nil && strings.HasSuffix(change.Path, genfile.Suffix) && !alreadyRead {
				warnings.Warnf(diag.Position{File: change.Path}, "this file is no longer needed and was removed, "+
					"which can stop go generate before it reaches other packages; run go generate again")
			}
		}
	}
	return warnings
}
