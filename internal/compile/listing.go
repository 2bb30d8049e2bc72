package compile

import "github.com/mcpgen/mcpgen/runtime"

// The Listing methods give an item as the runtime takes it, without a handler.
// mcpserve serves these values, and emit writes them as Go, so the two agree.

// Listing returns the tool for a runtime.Router.
func (t *Tool) Listing() runtime.Tool {
	listing := runtime.Tool{
		Name:         t.Name,
		Title:        t.Title,
		Description:  t.Description,
		InputSchema:  t.Input.JSON.String(),
		OutputSchema: t.Output.JSON.String(),
		Annotations: runtime.Annotations{
			ReadOnly:    runtimeHint(t.Hints.ReadOnly),
			Destructive: runtimeHint(t.Hints.Destructive),
			Idempotent:  runtimeHint(t.Hints.Idempotent),
			OpenWorld:   runtimeHint(t.Hints.OpenWorld),
		},
		Meta:    t.ListedMeta.String(),
		Icons:   t.Icons.String(),
		Group:   t.Group,
		Aliases: t.Aliases,
		Scopes:  t.Scopes,
		Timeout: t.Timeout,
		Task:    runtime.TaskMode(t.Task),
		Headers: t.Headers,
	}
	for _, p := range t.Projections {
		listing.Projections = append(listing.Projections, runtime.Projection{
			Profile: runtime.Profile(p.Profile), InputSchema: p.Input.String(), OutputSchema: p.Output.String(),
		})
	}
	return listing
}

func runtimeHint(given *bool) runtime.Hint {
	switch {
	case given == nil:
		return runtime.HintUnset
	case *given:
		return runtime.HintTrue
	}
	return runtime.HintFalse
}

// Listing returns the prompt for a runtime.Router.
func (p *Prompt) Listing() runtime.Prompt {
	return runtime.Prompt{
		Name:        p.Name,
		Title:       p.Title,
		Description: p.Description,
		Group:       p.Group,
		Arguments:   p.Arguments,
		Meta:        p.Meta.String(),
		Icons:       p.Icons.String(),
	}
}

// Listing returns the resource for a runtime.Router.
func (r *Resource) Listing() runtime.Resource {
	return runtime.Resource{
		URI:         r.URI,
		Name:        r.Name,
		Title:       r.Title,
		Description: r.Description,
		MIMEType:    r.MIME,
		Group:       r.Group,
		Variables:   r.Variables,
		Static:      r.File != "",
		Meta:        r.Meta.String(),
		Icons:       r.Icons.String(),
	}
}
