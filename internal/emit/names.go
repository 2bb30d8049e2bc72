package emit

import (
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/model"
)

// localNames are the parameters and variables of generated functions.
var localNames = []string{
	"args", "c", "call", "ctx", "d", "e", "err", "o", "options", "out",
	"r", "result", "t", "v", "value", "variant", "view",
}

// names picks identifiers for the generated file that clash neither with the user's nor with each other.
type names struct {
	pkg  *model.Package
	file *jen.File

	taken   map[string]bool // at package or file level
	suffix  map[string]int  // the last number tried after a name
	imports map[string]bool
	locals  map[string]string

	referenced      map[string]bool // the user's identifiers that the file uses
	predeclaredUsed []string
}

// newNames picks local names that hide none of avoid.
func newNames(pkg *model.Package, file *jen.File, avoid map[string]bool) *names {
	n := &names{
		pkg: pkg, file: file, taken: map[string]bool{}, suffix: map[string]int{},
		imports: map[string]bool{}, locals: map[string]string{}, referenced: map[string]bool{},
	}
	for name := range pkg.Identifiers {
		n.taken[name] = true
	}
	for _, name := range localNames {
		free := name
		for avoid[free] {
			free += "_"
		}
		n.locals[name], n.taken[free] = free, true
	}
	return n
}

func (n *names) shadowsUser() bool {
	return slices.ContainsFunc(localNames, func(name string) bool { return n.referenced[name] })
}

// local returns one of localNames.
//
//go:noinline
func (n *names) local(name string) *jen.Statement { return jen.Id(n.locals[name]) }

// global reserves a package-level name that starts with base.
func (n *names) global(base string) string {
	name := base
	for n.taken[name] || token.IsKeyword(name) || types.Universe.Lookup(name) != nil {
		n.suffix[base] = max(n.suffix[base]+1, 2)
		name = base + strconv.Itoa(n.suffix[base])
	}
	n.taken[name] = true
	return name
}

//go:noinline
func (n *names) predeclared(name string) *jen.Statement {
	if !slices.Contains(n.predeclaredUsed, name) {
		n.predeclaredUsed = append(n.predeclaredUsed, name)
	}
	return jen.Id(name)
}

// user refers to one of this package's own identifiers.
func (n *names) user(name string) *jen.Statement {
	n.referenced[name] = true
	return jen.Id(name)
}

// qualified refers to an identifier of any package, this one included.
func (n *names) qualified(importPath, packageName, name string) *jen.Statement {
	if importPath == n.pkg.Path {
		return n.user(name)
	}
	if !n.imports[importPath] {
		n.imports[importPath] = true
		alias := n.global(packageName)
		if alias == packageName && alias == path.Base(importPath) {
			n.file.ImportName(importPath, alias)
		} else {
			n.file.ImportAlias(importPath, alias)
		}
	}
	return jen.Qual(importPath, name)
}

// library refers to an identifier of a package that is named after its folder.
func (n *names) library(importPath, name string) *jen.Statement {
	return n.qualified(importPath, path.Base(importPath), name)
}

func (n *names) runtime(name string) *jen.Statement { return n.library(runtimePath, name) }

func (n *names) wire(name string) *jen.Statement { return n.library(wirePath, name) }

// camel turns a name such as get_script into GetScript.
func camel(name string) string {
	var b strings.Builder
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		b.WriteString(string(letters))
	}
	return b.String()
}
