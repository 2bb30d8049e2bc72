package parse

import (
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// closeArguments applies closed=root, which makes each tool's argument struct refuse unknown
// keys. Where the same struct is nested in another, or is a result, it stays open.
func (p *parser) closeArguments() {
	if p.defaults().Get("closed").Text() != "root" {
		return
	}
	closed := map[*model.Type]*model.Type{}
	for _, router := range p.out.Routers {
		for _, tool := range router.Tools {
			args := tool.Handler.Args
			if args == nil {
				continue
			}
			if body := args.Encoded(); body.Kind != model.Struct || body.Keywords.Closed || p.statesClosed(body) {
				continue
			}
			if closed[args] == nil {
				e := p.editField(args, tool.Handler.Func)
				e.at(0).Keywords.Closed = true
				closed[args] = e.root
			}
			tool.Handler.Args = closed[args]
		}
	}
}

// statesClosed reports whether a type has the key closed itself, which outranks the package's.
func (p *parser) statesClosed(t *model.Type) bool {
	d := p.facts[t].declaration
	return d != nil && p.notes[d.Node].directives.Get(directive.Schema).Get("closed") != nil
}
