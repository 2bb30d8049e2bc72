package model

import (
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/shared/resultfit"
)

// View says which part of a tool's result is sent: what select=, fields and
// budget= ask for. The zero View sends all of it.
//
// Handler.Value already has only the selected properties. Its parts that differ
// from the Go types' shared nodes are copies, with Type.ViewPath set.
type View struct {
	Select []string // as written

	// Choices are the paths that the argument "fields" may list, or nil if the tool has no such argument.
	Choices []string
	// Defaults are the indexes of the Choices that are sent if the caller lists none. Nil means all.
	Defaults []int

	Budget int    // in bytes, or 0
	List   string // the path of the list that the budget shortens; "" for a declared tool
	Paged  bool   // the tool has the argument "result_offset"

	// Args is a struct with the fields of Handler.Args and the added arguments, or
	// nil if none are added. Generated code declares it as the type ArgsBody. It
	// reaches the handler's own arguments through its pointer field ViewOwn.
	Args     *Type
	ArgsBody *GoType
}

// The Go names of the fields of View.Args.
const (
	ViewOwn    = "args"
	ViewFields = "fields"
	ViewOffset = "offset"
)

// ListedArgs returns the arguments that a client sends, with those that the View adds. It may return nil.
func (h *Handler) ListedArgs() *Type {
	if h.View.Args != nil {
		return h.View.Args
	}
	return h.Args
}

// OffsetField returns the argument "result_offset".
func OffsetField(pos diag.Position) *Field {
	return &Field{
		Name: resultfit.OffsetKey, Path: []Step{{Name: ViewOffset}}, Pos: pos,
		Type: &Type{Kind: Int, Bits: 64, Go: &GoType{Name: "int"}, Pos: pos, Keywords: Keywords{
			Description: "To continue a shortened result, give its " + resultfit.TruncatedKey + ".next_offset.",
			Minimum:     jsontree.NewInt(0),
		}},
	}
}
