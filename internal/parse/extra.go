package parse

import (
	"go/types"

	"github.com/mcpgen/mcpgen/internal/model"
)

// takesExtraKeys reports whether a field of type t, given Go 1.27's embed option,
// takes the keys that its struct has no field for.
func takesExtraKeys(t types.Type) bool {
	m, isMap := t.Underlying().(*types.Map)
	return isMap && isStringBased(m.Key()) || isNamed(t, "encoding/json/jsontext", "Value")
}

// readExtra sets the Extra field of a struct. As in encoding/json, the shallowest
// of the candidates wins, and if there are two at that depth, neither does.
func (p *parser) readExtra(node *model.Type, t types.Type, candidates []*slot) {
	if len(candidates) == 0 || len(candidates) > 1 && len(candidates[0].path) == len(candidates[1].path) {
		return
	}
	extra := p.readField(t, candidates[0])
	if kind := extra.Type.Kind; node.Kind == model.Tuple || kind != model.Map && kind != model.Raw {
		p.unusable[node.Body] = "cannot keep unknown keys in " + candidates[0].goName() +
			"; use a plain map or jsontext.Value, with no pointer, in a struct that is not a tuple"
		return
	}
	node.Body.Extra = extra
}
