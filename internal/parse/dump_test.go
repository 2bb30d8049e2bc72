package parse_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/model"
)

// dumper prints a package's model. A body is printed once, where it is first met.
type dumper struct {
	strings.Builder
	seen map[any]bool
}

var (
	resultKinds = strings.Fields("none text content messages bytes value")
	zeroTests   = strings.Fields("compare nil len method nilmethod fields")
)

func dump(pkg *model.Package) string {
	d := &dumper{seen: map[any]bool{}}
	config := ""
	if pkg.ConfigFile != "" {
		config, _ = filepath.Rel(pkg.Dir, pkg.ConfigFile)
	}
	d.line(0, "package %s%s", pkg.Name, fields(struct {
		Strict             bool
		Profiles, Silenced []string
		Config             string
	}{pkg.Strict, pkg.Profiles, pkg.Silenced, filepath.ToSlash(config)}))
	for _, router := range pkg.Routers {
		d.line(0, "router %q", router.Receiver)
		for _, tool := range router.Tools {
			d.line(1, "tool%s", fields(*tool))
			d.handler(tool.Handler)
		}
		for _, prompt := range router.Prompts {
			d.line(1, "prompt%s", fields(*prompt))
			d.handler(prompt.Handler)
		}
		for _, resource := range router.Resources {
			d.line(1, "resource%s", fields(*resource))
			d.handler(resource.Handler)
		}
	}
	for _, form := range pkg.Forms {
		d.typed(0, "form", form.Type)
	}
	return d.String()
}

func (d *dumper) line(depth int, format string, args ...any) {
	fmt.Fprintf(d, strings.Repeat("  ", depth)+format+"\n", args...)
}

func (d *dumper) handler(h model.Handler) {
	if h.Func == "" {
		return
	}
	d.line(2, "func %s%s result=%s", h.Func,
		fields(struct{ Context, ArgsPointer, Error bool }{h.Context, h.ArgsPointer, h.Error}), resultKinds[h.Result])
	d.typed(2, "args", h.Args)
	d.typed(2, "value", h.Value)
}

func (d *dumper) typed(depth int, label string, t *model.Type) {
	if t == nil {
		return
	}
	inner := t
	for chain := map[*model.Type]bool{}; inner != nil && !chain[inner]; inner = inner.Elem {
		chain[inner] = true
		label += " " + describe(inner)
		if inner.Body != nil {
			break
		}
	}
	d.line(depth, "%s", label)
	if inner == nil || inner.Body == nil || d.seen[inner.Body] {
		return
	}
	d.seen[inner.Body] = true
	for _, path := range inner.Body.Embedded {
		d.line(depth+1, "validates %q", steps(path))
	}
	for _, f := range inner.Body.Fields {
		label := fmt.Sprintf("%q %s", f.Name, steps(f.Path))
		if !f.Required {
			label += " optional"
		}
		if f.Omit != nil {
			label += " omit=" + zero(f.Omit)
		}
		d.typed(depth+1, label+fields(struct {
			Quoted bool
			Header string
		}{f.Quoted, f.Header})+":", f.Type)
	}
	for _, v := range inner.Body.Variants {
		d.typed(depth+1, fmt.Sprintf("variant %q%s:", v.Name, fields(struct{ Pointer bool }{v.Pointer})), v.Type)
	}
}

func describe(t *model.Type) string {
	text := t.Kind.String()
	if size := t.Bits + t.Len; size > 0 {
		text += fmt.Sprint(size)
	}
	if t.Go.Package != "" && t.Kind != model.Nullable {
		text += "(" + spell(t.Go) + ")"
	}
	if t.Key != nil {
		text += "[" + describe(t.Key) + "]"
	}
	text += fields(struct{ Hidden, Validate bool }{t.Go.Hidden, t.Validate})
	if t.Body != nil {
		text += fields(struct {
			Rest          bool
			Discriminator string
		}{t.Body.Rest, t.Body.Discriminator})
	}
	if e := t.Enum; e != nil {
		var values []string
		for _, v := range e.Values {
			values = append(values, strings.TrimSpace(fmt.Sprintf("%s %s=%s %s", v.Wire, v.Const, v.Literal, v.Doc)))
		}
		text += fmt.Sprintf(" enum{%s}%s", strings.Join(values, "; "),
			fields(struct{ Open, ByName, Titles, Legacy bool }{e.Open, e.ByName, e.Titles, e.Legacy}))
	}
	return text + fields(t.Keywords)
}

func spell(g *model.GoType) string {
	switch g.Kind {
	case model.GoPointer:
		return "*" + spell(g.Elem)
	case model.GoSlice:
		return "[]" + spell(g.Elem)
	case model.GoNamed:
		name := strings.TrimPrefix(g.PackageName+"."+g.Name, ".")
		for _, arg := range g.Args {
			name += "[" + spell(arg) + "]"
		}
		return name
	default:
		return "..."
	}
}

func steps(path []model.Step) string {
	var names []string
	for _, step := range path {
		if step.Pointer {
			step.Name = "*" + step.Name
		}
		names = append(names, step.Name)
	}
	return strings.Join(names, ".")
}

func zero(tests []model.ZeroTest) string {
	var parts []string
	for _, test := range tests {
		part := strings.TrimPrefix(test.Name+":"+zeroTests[test.How], ":")
		if test.Fields != nil {
			part += "(" + zero(test.Fields) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ",")
}

// fields prints the fields of a struct that are set, except for positions and handlers.
func fields(value any) string {
	text := ""
	for field, v := range reflect.ValueOf(value).Fields() {
		if v.IsZero() || field.Name == "Pos" || field.Name == "Handler" {
			continue
		}
		switch x := v.Interface().(type) {
		case model.Info, model.Hints:
			text += fields(x)
		case bool:
			text += " " + field.Name
		case string, []string:
			text += fmt.Sprintf(" %s=%q", field.Name, x)
		case *jsontree.Value:
			text += fmt.Sprintf(" %s=%s", field.Name, x)
		default:
			text += fmt.Sprintf(" %s=%v", field.Name, reflect.Indirect(v))
		}
	}
	return text
}
