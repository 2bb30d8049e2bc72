// Package emit writes a compiled package as Go source: schema literals, codecs
// and dispatch tables.
//
// The helpers that are called most are marked go:noinline. Each inlined call copies
// jennifer's code, which nearly doubles the time that this package takes to compile.
package emit

import (
	"bytes"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/genfile"
	"github.com/mcpgen/mcpgen/internal/model"
)

const (
	runtimePath = "github.com/mcpgen/mcpgen/runtime"
	wirePath    = runtimePath + "/wire"
)

// generator writes one file.
type generator struct {
	*names
	layout
	result *compile.Result
	// version is the runtime constant that the file refers to. See needsV2.
	version string

	patterns map[string]string
	checks   map[string]string
	codecs   map[codecKey]string
	inlining map[codecKey]bool
	guarded  map[string]bool
	structs  map[*model.GoType]bool
}

// GoFile returns the content of a package's *_mcp.gen.go, or else errors.
func GoFile(result *compile.Result) ([]byte, diag.List) {
	g := generate(result, nil)
	// A generated variable must not hide a name of the user's that the file refers to.
	// Those names are known only after writing it once.
	if g.shadowsUser() {
		g = generate(result, g.referenced)
	}
	var problems diag.List
	for _, name := range g.predeclaredUsed {
		if pos, declared := result.Package.Identifiers[name]; declared {
			problems.Errorf(pos, "this %s hides Go's own, which the generated code needs; rename it", name)
		}
	}
	var source bytes.Buffer
	if err := g.file.Render(&source); err != nil {
		problems.Errorf(result.Package.Pos, "mcpgen wrote invalid Go, which is a bug in mcpgen: %v", err)
	}
	if problems.HasErrors() {
		return nil, problems
	}
	return groupImports(source.Bytes()), nil
}

// groupImports puts standard library imports in a group of their own, as goimports
// does. jennifer makes one group.
func groupImports(source []byte) []byte {
	const open, end = "\nimport (\n", "\n)\n"
	before, rest, found := bytes.Cut(source, []byte(open))
	if !found {
		return source
	}
	specs, after, _ := bytes.Cut(rest, []byte(end))
	var standard, others []byte
	for spec := range bytes.SplitSeq(specs, []byte("\n")) {
		if host, _, _ := bytes.Cut(spec, []byte("/")); bytes.ContainsRune(host, '.') {
			others = append(append(others, '\n'), spec...)
		} else {
			standard = append(append(standard, spec...), '\n')
		}
	}
	return slices.Concat(before, []byte(open), bytes.TrimLeft(append(standard, others...), "\n"), []byte(end), after)
}

func generate(result *compile.Result, referenced map[string]bool) *generator {
	file := jen.NewFilePathName(result.Package.Path, result.Package.Name)
	g := &generator{
		names: newNames(result.Package, file, referenced), result: result, version: "SupportsGeneratedV1",
		structs: map[*model.GoType]bool{}, patterns: map[string]string{}, checks: map[string]string{},
		codecs: map[codecKey]string{}, inlining: map[codecKey]bool{}, guarded: map[string]bool{},
	}
	for _, router := range result.Routers {
		g.declareLater(func() { g.router(router) })
	}
	if result.Config != nil {
		g.declareLater(g.configRouter)
	}
	for _, form := range result.Forms {
		g.declareLater(func() { g.form(form) })
	}
	if result.Package.Client != nil {
		g.declareLater(g.client)
	}
	lines := g.finish()

	file.HeaderComment(genfile.Header)
	file.Comment("// If this does not compile, the mcpgen runtime in go.mod is older than the generator: upgrade it.")
	file.Const().Id("_").Op("=").Add(g.runtime(g.version))
	file.Line()
	for _, line := range lines {
		file.Add(line)
	}
	return g
}

// needsV2 records that the file uses something that the first release of the
// runtime lacks. Call it wherever such code is written, so that an old runtime
// fails to compile on a line that says to upgrade.
func (g *generator) needsV2() { g.version = "SupportsGeneratedV2" }

func (g *generator) form(form compile.Form) {
	receiver := func() jen.Code { return g.local("v").Op("*").Add(g.goType(form.Type.Go)) }
	g.declare(
		jen.Comment("// MCPFormSchema returns the schema of the form, as elicitation sends it."),
		jen.Func().Params(receiver()).Id("MCPFormSchema").Params().Add(g.predeclared("string")).Block(
			jen.Return(schemaLiteral(form.Schema)),
		),
	)
	g.declare(
		jen.Comment("// MCPFormDecode fills the form in from the user's answer."),
		jen.Func().Params(receiver()).Id("MCPFormDecode").Params(g.coderParam(decoding)).Block(
			g.decode(form.Type, g.local("d"), pointerTo(g.local("v"))),
		),
	)
}
