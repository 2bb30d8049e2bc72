package parse

import (
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// readDoc returns the description that doc= names: a file, or else a constant of the package.
func (p *parser) readDoc(arg *directive.Arg) string {
	name := arg.Text()
	info, err := os.Stat(filepath.Join(p.pkg.Dir, name))
	if !token.IsIdentifier(name) || err == nil && !info.IsDir() {
		return p.readDocFile(arg)
	}
	obj := p.source.Types.Scope().Lookup(name)
	if obj == nil {
		meant := diag.Closest(name, p.stringConstants())
		if meant == "" {
			return p.readDocFile(arg) // which reports that there is no such file
		}
		p.diags.Errorf(arg.Pos, "%s is neither a file nor a constant; %s", name, diag.DidYouMean(meant))
		return ""
	}
	text, ok := stringValue(obj)
	d := p.program.Declaration(obj)
	switch {
	case !ok:
		p.diags.Errorf(arg.Pos, "%s is not a string constant, so its text is unknown when generating; declare it with const, "+
			"or write a comment instead and set the tool's Description in the router at start-up", name)
	case d != nil && (d.File.Conditional() || p.valueVaries(d.Node, d.File, map[types.Object]bool{})):
		p.diags.Errorf(arg.Pos, "%s may differ from build to build, and generated code is the same in all of them; "+
			"use a constant that does not", name)
	case !utf8.ValidString(text):
		p.diags.Errorf(arg.Pos, `%s is not UTF-8; write characters as they are, or as \uXXXX`, name)
	case strings.TrimSpace(text) == "":
		p.diags.Errorf(arg.Pos, "%s is empty; write the description in it", name)
	}
	return text
}

func stringValue(obj types.Object) (text string, ok bool) {
	if c, ok := obj.(*types.Const); ok && c.Val().Kind() == constant.String {
		return constant.StringVal(c.Val()), true
	}
	return "", false
}

func (p *parser) stringConstants() []string {
	var names []string
	scope := p.source.Types.Scope()
	for _, name := range scope.Names() {
		if _, ok := stringValue(scope.Lookup(name)); ok {
			names = append(names, name)
		}
	}
	return names
}
