// Package emit writes a compiled package as Go source: schema literals, codecs
// and dispatch tables.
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
	result *compile.Result
	file   *jen.File

	literals map[literalKey]string
	patterns map[string]string
	checks   map[string]string
	codecs   map[codecKey]string
	inlining map[codecKey]bool
	guarded  map[string]bool
	// later holds declarations that go after the one being written.
	later []func()
}

// GoFile returns the content of a package's *_mcp.gen.go, or else errors.
func GoFile(result *compile.Result) ([]byte, diag.List) {
	g := generate(result, nil)
	// Which of the user's names the file needs is known only once it is written.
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

// groupImports sets the standard library apart, as goimports does and jennifer does not.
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
		names: newNames(result.Package, file, referenced), result: result, file: file,
		literals: map[literalKey]string{}, patterns: map[string]string{}, checks: map[string]string{},
		codecs: map[codecKey]string{}, inlining: map[codecKey]bool{}, guarded: map[string]bool{},
	}
	file.HeaderComment(genfile.Header)
	g.declare(
		jen.Comment("// If this does not compile, the mcpgen runtime in go.mod is older than the generator: upgrade it."),
		jen.Const().Id("_").Op("=").Add(g.runtime("SupportsGeneratedV1")),
	)
	for _, router := range result.Routers {
		g.router(router)
		g.flush()
	}
	if result.Config != nil {
		g.configRouter()
		g.flush()
	}
	for _, form := range result.Forms {
		g.form(form)
		g.flush()
	}
	return g
}

// declare adds a paragraph to the file.
func (g *generator) declare(lines ...jen.Code) {
	for _, line := range lines {
		g.file.Add(line)
	}
	g.file.Line()
}

// declareLater runs write once the current declaration is done. What a
// declaration needs thus follows it closely, as a person would order a file.
func (g *generator) declareLater(write func()) { g.later = append(g.later, write) }

func (g *generator) flush() {
	pending := g.later
	g.later = nil
	for _, write := range pending {
		write()
		g.flush()
	}
}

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

// guard makes the file stop compiling when a struct of this package changes.
func (g *generator) guard(t *model.GoType) {
	for _, guarded := range append([]*model.GoType{t}, t.Embeds...) {
		if guarded.Shape == nil || guarded.Kind != model.GoNamed {
			continue
		}
		identity := g.goType(guarded).GoString()
		if g.guarded[identity] {
			continue
		}
		g.guarded[identity] = true
		name := g.global("mcpRegenerateFor" + guarded.Label())
		g.declare(
			jen.Type().Id(name).Types(jen.Id("_").Op("~").Add(g.goType(guarded.Shape))).Struct(),
			jen.Var().Id("_").Id(name).Types(g.goType(guarded)).Comment("// If this does not compile, run go generate."),
		)
	}
}
