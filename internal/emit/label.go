package emit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/internal/compile"
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/schema"
)

// A label is the part of a generated name that says what the name is for, such
// as User in mcpDecodeUser. It depends only on that one declaration, so adding
// a tool renames nothing else. If two labels are equal even so, names.global
// numbers the second.

// label returns the label of a Go type: User for this package's User, and
// GithubUser for github.User.
func (n *names) label(t *model.GoType) string {
	switch {
	case t.Kind == model.GoStruct:
		fields := ""
		for _, field := range t.Fields {
			fields += field.Name + " " + n.label(field.Type) + " " + field.Tag + "\n"
		}
		return t.Label() + digest(fields)
	case t.Package != "" && t.Package != n.pkg.Path:
		return camel(t.PackageName) + t.Label()
	case strings.HasPrefix(t.Name, "mcp"): // declared in the generated file
		return strings.TrimPrefix(t.Label(), "Mcp")
	}
	return t.Label()
}

// codecLabel returns the label of a type's codec. A field that adds constraints
// to a struct has a codec of its own, which needs another name. So does a tool's view.
func (n *names) codecLabel(t *model.Type) string {
	if t.Mirrors != nil {
		return n.codecLabel(t.Mirrors) + "InClient"
	}
	if t.ViewPath != "" {
		return n.label(t.Go) + "For" + camel(t.ViewPath)
	}
	if t.Origin == nil {
		return n.label(t.Go)
	}
	return n.label(t.Go) + digest(schema.Constraints(t).String())
}

// entryLabel returns the label of a tool, prompt or resource: StoreGet for the
// method Store.Get. One that has no Go function goes by its MCP name.
func entryLabel(router *compile.Router, h *model.Handler, name string) string {
	return camel(router.Receiver) + camel(cmp.Or(h.Func, name))
}

// digest stands in for text that cannot be part of an identifier, such as a pattern.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%X", sum[:3])
}
