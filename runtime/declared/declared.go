// Package declared runs the tools, prompts and resources of a TOML config.
//
// A program uses it through the MCPConfigRouter function that mcpgen generates
// for //mcp:config, and needs only [Options]. Each kind of tool is in a
// subpackage, so that a program links only the kinds that its config has.
package declared

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Kind opens the config's tools of one kind. It is the Open function of a
// subpackage, and cannot be written elsewhere.
type Kind func(context.Context, *spec.Config, Options, *run.Set) error

// Open is what the generated MCPConfigRouter calls. It adds handlers to the
// router's items, reads the environment, and connects to the database within
// ctx. The closer releases the connections, once the server has stopped.
func Open(
	ctx context.Context, opts Options, router runtime.Router, config *spec.Config, kinds ...Kind,
) (runtime.Router, io.Closer, error) {
	opts, err := opts.withDefaults()
	if err != nil {
		return runtime.Router{}, nil, err
	}
	set := &run.Set{Funcs: map[string]run.Func{}}
	for _, open := range kinds {
		err = errors.Join(err, open(ctx, config, opts, set))
	}
	if err == nil {
		router, err = bind(router, config, set)
	}
	if err != nil {
		return runtime.Router{}, nil, errors.Join(err, set.Close())
	}
	return router, set, nil
}

func bind(router runtime.Router, config *spec.Config, set *run.Set) (runtime.Router, error) {
	tools, prompts, contents := map[string]runtime.Handler{}, map[string]runtime.Handler{}, map[string]string{}
	for _, tool := range config.Tools {
		if set.Funcs[tool.Name] == nil || set.NewCheck == nil && slices.ContainsFunc(tool.Params, hasSchema) {
			return router, fmt.Errorf("tool %q is of a kind that was not given; run go generate again", tool.Name)
		}
		tools[tool.Name] = toolHandler(tool, set)
	}
	for _, resource := range config.Resources {
		contents[resource.URI] = resource.Content
	}
	for _, prompt := range config.Prompts {
		prompts[prompt.Name] = promptHandler(prompt, contents)
	}

	router.Tools, router.Prompts = slices.Clone(router.Tools), slices.Clone(router.Prompts)
	router.Resources = slices.Clone(router.Resources)
	for i, tool := range router.Tools {
		router.Tools[i].Handler = tools[tool.Name]
	}
	for i, prompt := range router.Prompts {
		router.Prompts[i].Handler = prompts[prompt.Name]
	}
	for i, resource := range router.Resources {
		router.Resources[i].Static = true
		router.Resources[i].Handler = func(_ context.Context, call *runtime.Call) error {
			call.SetText(contents[resource.URI])
			return nil
		}
	}
	return router, nil
}

func hasSchema(p spec.Param) bool { return p.Schema != "" }

func toolHandler(tool spec.Tool, set *run.Set) runtime.Handler {
	view := newView(&tool)
	signature, execute := newSignature(view.params(tool.Params), tool.Closed, set.NewCheck), set.Funcs[tool.Name]
	return func(ctx context.Context, call *runtime.Call) error {
		args, err := signature.decode(call.Decoder())
		if err != nil {
			return err
		}
		own, added := args[:len(tool.Params)], args[len(tool.Params):]
		result, err := execute(ctx, run.Input{Args: own, MaxBytes: view.maxBytes(call)})
		if err != nil {
			return err
		}
		text, err := view.apply(&result, added)
		if err != nil {
			return err
		}
		reply := runtime.NewResult(text)
		if result.Notice != "" {
			reply.Content = append(reply.Content, runtime.WholeText(result.Notice))
		}
		if result.Link != "" {
			var paging run.Object
			paging.Add("link", run.Value{Kind: spec.String, Text: result.Link})
			reply.Content = append(reply.Content, runtime.WholeText(paging.JSON()))
		}
		if tool.Structured {
			reply.Structured = structured(result)
		}
		call.SetResult(reply)
		return nil
	}
}

func structured(result run.Result) string {
	json := string(result.JSON)
	if result.JSON == nil {
		json = string(run.Value{Kind: spec.String, Text: result.Text}.AppendJSON(nil))
	}
	if json[0] == '{' {
		return json
	}
	return `{"result":` + json + "}"
}

func promptHandler(prompt spec.Prompt, contents map[string]string) runtime.Handler {
	signature := newSignature(prompt.Params, false, nil)
	return func(_ context.Context, call *runtime.Call) error {
		args, err := signature.decode(call.Decoder())
		if err != nil {
			return err
		}
		var parts, given []string
		for _, uri := range prompt.Resources {
			parts = append(parts, contents[uri])
		}
		for i, p := range prompt.Params {
			if args[i].Text != "" {
				given = append(given, p.Name+": "+args[i].Text)
			}
		}
		if len(given) > 0 {
			parts = append(parts, strings.Join(given, "\n"))
		}
		text := strings.Join(parts, "\n\n---\n\n")
		if text == "" {
			text = "This prompt includes no text."
		}
		call.SetText(text)
		return nil
	}
}
