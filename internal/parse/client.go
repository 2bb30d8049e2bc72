package parse

import (
	"github.com/mcpgen/mcpgen/internal/model"
	"github.com/mcpgen/mcpgen/internal/parse/directive"
)

// readClient plans the typed client, if the package asks for one. The handlers must have their final types.
func (p *parser) readClient() {
	key := p.defaults().Get("client")
	if !key.On() || p.diags.HasErrors() {
		return
	}
	for _, name := range []string{model.ClientType, model.ClientConstructor} {
		if pos, declared := p.out.Identifiers[name]; declared {
			p.diags.Errorf(pos, "%s is a name that mcpgen generates for //mcp:package client; rename yours", name)
		}
	}
	p.out.Client = &model.Client{Methods: p.clientMethods()}
	if len(p.out.Client.Methods) == 0 {
		p.diags.Warnf(key.Pos, "no Go function of this package is a tool, so the client has no methods; remove client")
	}
	for _, method := range p.out.Client.Methods {
		p.checkMethod(method)
	}
}

// clientMethods returns a method for each tool. It has the name of the tool's
// function, after that of its receiver if another function has the same name.
func (p *parser) clientMethods() []*model.Method {
	counts := map[string]int{}
	for _, router := range p.out.Routers {
		for _, tool := range router.Tools {
			counts[tool.Handler.Func]++
		}
	}
	var methods []*model.Method
	named := map[string]*model.Tool{}
	for _, router := range p.out.Routers {
		for _, tool := range router.Tools {
			name := tool.Handler.Func
			if counts[name] > 1 && router.Receiver != "" {
				name = directive.Capitalize(router.Receiver) + directive.Capitalize(name)
			}
			if earlier := named[name]; earlier != nil {
				p.diags.Errorf(tool.Pos, "this tool and the one at %s would both be the client's method %s; rename one function",
					earlier.Pos.Brief(), name)
			}
			named[name], methods = tool, append(methods, &model.Method{Name: name, Tool: tool})
		}
	}
	return methods
}

// checkMethod makes a method use JSON for a type that works only in the server's direction, and warns of that.
func (p *parser) checkMethod(method *model.Method) {
	tool := method.Tool
	h := &tool.Handler
	if t, remedy := p.findOneWay(h.Args, output, map[*model.Type]bool{}); t != nil {
		method.RawArgs = true
		p.diags.Warnf(tool.Pos, "the client cannot encode %s, so its method %s takes the arguments as JSON; %s",
			p.nameOf(t), method.Name, remedy)
	}
	if t, remedy := p.findOneWay(h.Value, input, map[*model.Type]bool{}); t != nil {
		method.RawResult = true
		p.diags.Warnf(tool.Pos, "the client cannot decode %s, so its method %s returns a *runtime.Result; %s",
			p.nameOf(t), method.Name, remedy)
	}
	// Any other interface that json.Marshal is given fails when it is read back, with that package's own message.
	method.RawResult = method.RawResult || h.Marshaled != nil && h.Marshaled.Hidden
}

// findOneWay returns a type inside t that generated code cannot read (for input)
// or write (for output), and what would let it. It returns nil if there is none.
func (p *parser) findOneWay(t *model.Type, dir direction, seen map[*model.Type]bool) (_ *model.Type, remedy string) {
	if t == nil || seen[t] {
		return nil, ""
	}
	seen[t] = true
	if dir == input && t.Kind == model.Union && t.Body.IsUntagged() {
		return t, "add discriminator=KEY to its //mcp:union"
	}
	if known := p.facts[t]; known != nil && lacksCodec(t, known, dir) {
		if named := p.mappable(known.typ); named != nil {
			return t, "give it encode= and decode= on a line //mcp:type " + p.mappingName(named.Obj())
		}
		return t, "use a type that can be both encoded and decoded"
	}
	for _, child := range t.Children() {
		if found, remedy := p.findOneWay(child, dir, seen); found != nil {
			return found, remedy
		}
	}
	return nil, ""
}

// lacksCodec is like facts.needs, for a client. That asks less: it needs no
// schema, and it reads a struct field by field if the server wrote it so.
func lacksCodec(t *model.Type, known *facts, dir direction) bool {
	switch need := known.needs[dir]; {
	case need.cause == "":
		return false
	case dir == output || t.Kind == model.Any:
		return true
	case t.Kind == model.Mapped:
		return t.Conversion.Field == ""
	case t.Kind == model.Text:
		return !hasMethod(known.typ, unmarshalText)
	default:
		return t.Kind == model.Custom && need.remedy != needsSchema
	}
}
