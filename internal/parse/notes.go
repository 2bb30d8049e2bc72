package parse

import (
	"cmp"
	"go/ast"
	"go/types"
	"strings"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/parse/load"
)

// note is what the comments of a declaration say.
type note struct {
	declaration *load.Declaration // nil in the standard library
	directives  directive.Set
	text        string // the comment as a description, still starting with the Go name

	holdsDirectives bool // a type with directives on its fields
	read            bool // a field that is a property of some JSON object
}

// survey reports what can be seen without types: syntax errors, and directives
// that are misspelt or in the wrong file. It returns p.annotated.
func (p *parser) survey() bool {
	for _, file := range p.pkg.OtherFiles(directive.Mentioned) {
		p.surveyFile(file)
	}
	mentioning := p.pkg.Files(directive.Mentioned)
	for _, file := range mentioning {
		// A syntax error may have kept the parser from a directive.
		p.annotated = p.surveyFile(file) || len(file.Errors) > 0 || p.annotated
	}
	if p.annotated {
		for _, file := range p.pkg.Files(nil) {
			p.diags = append(p.diags, file.Errors...)
			p.unreadable = p.unreadable || len(file.Errors) > 0
		}
	}
	return p.annotated
}

func (p *parser) surveyFile(file *load.File) (annotated bool) {
	if p.onlyDescribesMessages(file) {
		return false
	}
	lines := p.directiveLines(file.Syntax.Comments...)
	conditional := len(lines) > 0 && file.Conditional()
	for _, d := range lines {
		switch {
		case file.Test():
			p.diags.Errorf(d.Pos, "%s%s is in a test file, which generated code cannot use; "+
				"move it to a file of the package itself", directive.Prefix, d.Name)
		case conditional:
			p.diags.Errorf(d.Pos, "%s%s is in a file that only some builds include, and generated code is in all of them; "+
				"move it to a file with no build constraint",
				directive.Prefix, d.Name)
		}
	}
	return len(lines) > 0
}

func (p *parser) directiveLines(groups ...*ast.CommentGroup) []*directive.Directive {
	var lines []*directive.Directive
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, comment := range group.List {
			if !directive.Mentioned([]byte(comment.Text)) {
				continue
			}
			if d := directive.Parse(comment.Text, p.program.Position(comment.Pos()), &p.diags); d != nil {
				lines = append(lines, d)
			}
		}
	}
	return lines
}

// attachDirectives returns the file's declarations that can take directives,
// and reports the directives that are attached to none of them.
func (p *parser) attachDirectives(file *load.File) []*load.Declaration {
	attached := map[*ast.CommentGroup]bool{}
	for _, group := range file.Preamble() {
		attached[group] = true
	}
	var declarations []*load.Declaration
	var holder *load.Declaration
	for _, d := range file.Declarations() {
		switch d.Node.(type) {
		case *ast.ValueSpec:
			continue
		case *ast.TypeSpec:
			holder = d
		case *ast.Field:
			isField := d.Signature == nil && !d.Param
			if isField && len(p.noteAt(d).directives) > 0 && holder != nil && d.Name.Pos() < holder.Node.End() {
				p.noteAt(holder).holdsDirectives = true
			}
		}
		attached[d.Doc], attached[d.Comment] = true, true
		declarations = append(declarations, d)
	}
	for _, group := range file.Syntax.Comments {
		if !attached[group] {
			for _, d := range p.directiveLines(group) {
				d.ReportStray(&p.diags)
			}
		}
	}
	return declarations
}

// noteOf returns the note on a type, constant, function or field of any package.
func (p *parser) noteOf(obj types.Object) *note {
	d := p.program.Declaration(obj)
	if d == nil {
		return &note{}
	}
	return p.readNote(d, obj)
}

// noteAt returns the note on a declaration of this package.
func (p *parser) noteAt(d *load.Declaration) *note { return p.readNote(d, p.source.Defs[d.Name]) }

func (p *parser) readNote(d *load.Declaration, obj types.Object) *note {
	if n := p.notes[d.Node]; n != nil {
		return n
	}
	n := &note{declaration: d}
	p.notes[d.Node] = n
	n.text = directive.CommentText(d.Doc)
	if n.text == "" {
		n.text = directive.CommentText(d.Comment)
	}
	if place := placeOf(d, obj); place != 0 {
		if !p.inModule(d.File.Package) {
			// The rest of a library's comment is for its callers, and often holds sample code.
			n.text, _, _ = strings.Cut(n.text, "\n\n")
		}
		n.directives = directive.Attach(p.directiveLines(d.Doc, d.Comment), place, &p.diags)
		if d.Comment != nil {
			for _, comment := range d.Comment.List {
				directive.CheckTrailing(comment.Text, p.program.Position(comment.Pos()), &p.diags)
			}
		}
	}
	return n
}

func placeOf(d *load.Declaration, obj types.Object) directive.Place {
	if d.Signature != nil {
		return directive.OnFunction
	}
	switch d.Node.(type) {
	case *ast.Field:
		return directive.OnField
	case *ast.TypeSpec:
		if obj == nil || isBroken(obj.Type()) {
			return directive.OnType
		}
		switch obj.Type().Underlying().(type) {
		case *types.Struct:
			return directive.OnStruct
		case *types.Interface:
			return directive.OnInterface
		}
		return directive.OnOtherType
	}
	return 0
}

// reportIdleDirectives reports directives that turned out to have no effect.
func (p *parser) reportIdleDirectives(d *load.Declaration) {
	n := p.noteAt(d)
	if _, isField := d.Node.(*ast.Field); isField && d.Signature == nil && !n.read {
		for _, idle := range n.directives {
			if d.Param {
				p.diags.Errorf(idle.Pos, "%s%s has no effect, since %s is not a plain parameter or one of several "+
					"named results of a handler; put the directive on a type or a field", directive.Prefix, idle.Name, d.Name.Name)
				continue
			}
			p.diags.Errorf(idle.Pos, "%s%s has no effect, since %s is not a JSON property: it is unexported, embedded "+
				"or tagged \"-\", or its struct is not encoded field by field; remove the directive",
				directive.Prefix, idle.Name, d.Name.Name)
		}
	}
	if idle := n.directives.Get(directive.Variant); idle != nil && !p.variants[n] {
		p.diags.Errorf(idle.Pos, "%s is in no union; "+
			"give it the methods of an interface in this package that is marked //mcp:union", d.Name.Name)
	}
}

// settingsOf returns the directives on a package's clauses.
func (p *parser) settingsOf(pkg *load.Package) directive.Set {
	if pkg == nil || pkg.Standard() {
		return nil
	}
	set, known := p.settings[pkg]
	if !known {
		var lines []*directive.Directive
		for _, file := range pkg.Files(directive.Mentioned) {
			lines = append(lines, p.directiveLines(file.Preamble()...)...)
		}
		set = directive.Attach(lines, directive.OnPackage, &p.diags)
		p.settings[pkg] = set
	}
	return set
}

// defaultsOf returns the //mcp:package of the package that declares obj, or nil.
func (p *parser) defaultsOf(obj types.Object) *directive.Directive {
	return p.settingsOf(p.program.Package(obj)).Get(directive.Package)
}

// defaults returns this package's //mcp:package, or nil.
func (p *parser) defaults() *directive.Directive { return p.settingsOf(p.pkg).Get(directive.Package) }

// setting returns a key of //mcp:package as it holds for obj: from the package
// that declares obj if that has the key, and otherwise from this package.
func (p *parser) setting(obj types.Object, key string) *directive.Arg {
	return cmp.Or(p.defaultsOf(obj).Get(key), p.defaults().Get(key))
}

// onlyInSomeBuilds reports whether some build could have the type whole without
// part, which is one of its constants or variants.
func (p *parser) onlyInSomeBuilds(part, whole types.Object) bool {
	file := p.noteOf(part).file()
	return file != nil && file != p.noteOf(whole).file() && file.Conditional()
}

// position returns the place of obj's name.
func (p *parser) position(obj types.Object) diag.Position {
	if d := p.program.Declaration(obj); d != nil {
		return p.program.Position(d.Name.Pos()) // export data may have trimmed the path
	}
	return p.program.Position(obj.Pos())
}

// require returns the value of a required key, or nil after reporting that it is missing.
func (p *parser) require(d *directive.Directive, key, example string) *directive.Arg {
	arg := d.Get(key)
	if arg == nil && !d.Faulty {
		p.diags.Errorf(d.Pos, "%s%s needs %s; add %s=%s", directive.Prefix, d.Name, key, key, example)
	}
	return arg
}

func (n *note) describe(name string) string { return directive.Describe(n.text, name) }

func (n *note) file() *load.File {
	if n.declaration == nil {
		return nil
	}
	return n.declaration.File
}

func (n *note) node() ast.Node {
	if n.declaration == nil {
		return nil
	}
	return n.declaration.Node
}
