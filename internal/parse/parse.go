// Package parse turns Go packages with //mcp: directives into the model, and
// reports each mistake in them at its place.
//
// Types are read in two passes. The first builds the graph, and notes what is
// wrong with a node without reporting it. The second walks the graph from each
// handler and form, and reports what it reaches, with the path that leads there.
package parse

import (
	"context"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
	"github.com/mcpgen/mcpgen/internal/parse/load"
)

const runtimePath = "github.com/mcpgen/mcpgen/runtime"

// Result is what one matched package holds.
type Result struct {
	Name, Path, Dir string
	// Package is nil if there is nothing to generate: no tool, prompt, resource,
	// form or config. If Diagnostics has errors, it is incomplete, and good only for finding more errors.
	Package     *model.Package
	Diagnostics diag.List
}

// Load reads the packages that patterns match, as the go command would see
// them from dir. The error is for packages that cannot be loaded at all.
func Load(ctx context.Context, dir string, patterns ...string) ([]Result, error) {
	program, err := load.List(ctx, dir, patterns...)
	if err != nil {
		return nil, err
	}
	parsers := make([]*parser, len(program.Roots))
	var annotated []*load.Package
	for i, pkg := range program.Roots {
		parsers[i] = newParser(program, pkg)
		if parsers[i].survey() {
			annotated = append(annotated, pkg)
		}
	}
	program.Prepare(annotated...)

	results := make([]Result, len(parsers))
	for i, p := range parsers {
		var out *model.Package
		if p.annotated && !p.unreadable && program.Err() == nil {
			out = p.parse()
		}
		results[i] = Result{p.pkg.Name, p.pkg.Path, p.pkg.Dir, out, p.diags.Sorted("")}
		parsers[i] = nil
	}
	if err := program.Err(); err != nil {
		return nil, err
	}
	return results, nil
}

// parser reads one package. Parsers share no model types, because how a type is
// written in Go, and whether it is an enum, depend on the package that uses it.
//
// Other structs hold it in a field. Embedding it would make the compiler write
// a wrapper for each of its methods, which slows every user's first build.
type parser struct {
	program    *load.Program
	pkg        *load.Package
	source     *load.Source
	out        *model.Package
	diags      diag.List
	annotated  bool // a file of this build has a directive
	unreadable bool // a file of this build has a syntax error

	notes     map[ast.Node]*note
	settings  map[*load.Package]directive.Set
	constants map[*load.Package]map[string][]*types.Const
	mappings  map[member][]*mapping // the //mcp:type lines, by import path and name
	members   map[*types.Package]packageTypes
	wrappers  map[*types.Scope]map[string][]*types.TypeName // see oneofWrappers

	named      map[types.Object]*model.Type
	instances  typeutil.Map
	protoNodes typeutil.Map // the unnamed types inside protobuf messages
	composites map[composite]*model.Type
	literals   map[types.Type]*model.Type // anonymous structs, by identity: their comments may differ
	aliases    map[*types.Alias]*model.GoType
	expanding  map[*types.TypeName]bool // generic types that expand forever
	embedders  typeutil.Map             // whether a type embeds such a generic type
	facts      map[*model.Type]*facts
	fields     map[*model.Field]*fieldFacts
	unusable   map[*model.Body]string // why, as in facts.problem
	pending    []func()               // bodies yet to be filled in
	checks     []func()               // to run once every body is filled in

	variants map[*note]bool
	reached  map[reachedBody]bool
	reported map[finding]bool
	refusals []*refusal
	headers  headerState
	sided    []*model.Body // the structs that differ between arguments and results
	advice   tagAdvice

	viewers []*viewer // the tools whose view adds arguments

	declaredStructs []*model.GoType // for plain parameters and named results
}

func newParser(program *load.Program, pkg *load.Package) *parser {
	return &parser{
		program:    program,
		pkg:        pkg,
		notes:      map[ast.Node]*note{},
		settings:   map[*load.Package]directive.Set{},
		constants:  map[*load.Package]map[string][]*types.Const{},
		members:    map[*types.Package]packageTypes{},
		wrappers:   map[*types.Scope]map[string][]*types.TypeName{},
		named:      map[types.Object]*model.Type{},
		composites: map[composite]*model.Type{},
		literals:   map[types.Type]*model.Type{},
		aliases:    map[*types.Alias]*model.GoType{},
		expanding:  map[*types.TypeName]bool{},
		facts:      map[*model.Type]*facts{},
		fields:     map[*model.Field]*fieldFacts{},
		unusable:   map[*model.Body]string{},
		variants:   map[*note]bool{},
		reached:    map[reachedBody]bool{},
		reported:   map[finding]bool{},
		headers:    headerState{free: map[*model.Body]bool{}},
	}
}

func (p *parser) parse() *model.Package {
	p.source = p.pkg.Source()
	p.out = &model.Package{Name: p.pkg.Name, Path: p.pkg.Path, Dir: p.pkg.Dir}
	defer p.moveOutOfDependencies()
	p.readPackageClause()
	p.readMappings()

	var declarations []*load.Declaration
	for _, file := range p.pkg.Files(nil) {
		if !p.onlyDescribesMessages(file) {
			declarations = append(declarations, p.attachDirectives(file)...)
		}
	}
	for _, d := range declarations {
		p.readDeclaration(d)
	}
	p.finishTypes()
	p.reportRefusals()
	p.warnOfIdleMappings()
	for _, d := range declarations {
		p.reportIdleDirectives(d)
	}
	if len(p.out.Routers)+len(p.out.Forms) == 0 && p.out.ConfigFile == "" {
		return nil
	}
	p.warnOfTags()
	p.splitSides()
	p.closeArguments()
	p.keepNullLists()
	p.addViewArguments()
	p.readIdentifiers()
	p.reserveStructNames()
	p.warnOfShadowedRouters()
	p.warnOfUnusedRouters()
	p.readClient()
	return p.out
}

func (p *parser) readDeclaration(d *load.Declaration) {
	n := p.noteAt(d)
	switch obj := p.source.Defs[d.Name].(type) {
	case *types.Func:
		if len(n.directives) > 0 {
			p.readFunction(obj, n)
		}
	case *types.TypeName:
		// A type that no handler reaches is read too, since another package may use it.
		if len(n.directives) > 0 || n.holdsDirectives {
			p.readForm(obj, p.resolve(obj.Type()), n)
		}
	case nil:
		if len(n.directives) > 0 {
			p.reportBroken(site{pos: p.program.Position(d.Name.Pos()), path: &trail{name: d.Name.Name}, file: d.File, node: d.Node})
		}
	}
}

func (p *parser) readPackageClause() {
	p.out.Pos = p.program.Position(p.pkg.Files(nil)[0].Syntax.Package)
	set := p.settingsOf(p.pkg)
	if d := set.Get(directive.Package); d != nil {
		p.out.Pos = d.Pos
		p.out.Strict = d.Get("strict").On()
		p.out.Profiles = d.Get("profiles").Strings()
		p.out.Silenced = d.Get("nolint").Strings()
		p.checkDialects(d.Get("structtags"))
	}
	for _, d := range set {
		switch d.Name {
		case directive.Config:
			p.readConfig(d)
		case directive.Resource:
			p.readFileResource(d)
		}
	}
}

// finishTypes fills in the bodies that are still pending, and runs the checks that need them.
func (p *parser) finishTypes() {
	// Depth first, so that a generic type that expands forever reaches the limit quickly.
	for len(p.pending) > 0 {
		fill := p.pending[len(p.pending)-1]
		p.pending = p.pending[:len(p.pending)-1]
		fill()
	}
	for _, check := range p.checks {
		check()
	}
}

// typeName writes a type as the package's source would.
func (p *parser) typeName(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if p.owns(pkg) {
			return ""
		}
		return pkg.Name()
	})
}

func (p *parser) owns(pkg *types.Package) bool { return pkg != nil && pkg.Path() == p.pkg.Path }

// inModule reports whether the user can edit the package.
func (p *parser) inModule(pkg *load.Package) bool {
	return pkg != nil && !pkg.Standard() && pkg.Module == p.pkg.Module
}
