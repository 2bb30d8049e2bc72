package call

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/schema"
	"github.com/mcpgen/mcpgen/internal/text"
)

var errNoTerminal = errors.New("mcpgen call answers a server's questions only when stdin is a terminal")

// answerAll returns the inputResponses for some inputRequests, or nil if there are none.
func (u *user) answerAll(ctx context.Context, requests []jsontree.Member) (*jsontree.Value, error) {
	if len(requests) == 0 {
		return nil, nil
	}
	answers := jsontree.NewObject()
	for _, request := range requests {
		if method := request.Value.Get("method").Text(); method != "elicitation/create" {
			return nil, fmt.Errorf("the server asks for %s, which mcpgen call does not offer", method)
		}
		answer, err := u.answer(ctx, request.Value.Get("params"))
		if err != nil {
			return nil, err
		}
		answers.Set(request.Key, answer)
	}
	return answers, nil
}

// answer asks the user the questions of one elicitation. Ctrl-D cancels it.
func (u *user) answer(ctx context.Context, params *jsontree.Value) (*jsontree.Value, error) {
	message := params.Get("message").Text()
	if !u.opts.Interactive {
		return nil, fmt.Errorf("the server asks %q; %w", message, errNoTerminal)
	}
	u.printf("The server asks: %s\n", message)
	result, err := u.elicit(ctx, params)
	if errors.Is(err, io.EOF) {
		return action("cancel"), nil
	}
	return result, err
}

func action(name string) *jsontree.Value {
	return jsontree.NewObject().Set("action", jsontree.NewString(name))
}

func (u *user) elicit(ctx context.Context, params *jsontree.Value) (*jsontree.Value, error) {
	isURL := params.Get("mode").Text() == "url"
	prompt := "Accept? [y/n] "
	if isURL {
		prompt = "Open " + text.Printable(params.Get("url").Text()) + " in a browser, and then accept.\n" + prompt
	}
	// There is no default, so that a stray Enter does not confirm a deletion.
	accepted, known := false, false
	for !known {
		line, err := u.ask(ctx, prompt)
		if err != nil {
			return nil, err
		}
		accepted, known = yesOrNo(line)
	}
	switch {
	case !accepted:
		return action("decline"), nil
	case isURL:
		return action("accept"), nil
	}

	form, content := newInput(params.Get("requestedSchema")), jsontree.NewObject()
	for _, field := range form.root.Get("properties").Members() {
		value, err := u.askField(ctx, form, field)
		if err != nil {
			return nil, err
		}
		content.Set(field.Key, value)
	}
	return action("accept").Set("content", content), nil
}

// askField asks until it gets a valid value. It returns nil for an optional field that the user skips.
func (u *user) askField(ctx context.Context, form input, field jsontree.Member) (*jsontree.Value, error) {
	s := form.shapeOf(field.Value)
	required := slices.Contains(form.root.Get("required").Strings(), field.Key)
	u.printf("%s", indent(s.description(), "  "))
	for {
		line, err := u.ask(ctx, fmt.Sprintf("  %s (%s): ", field.Key, form.describe(s, required)))
		switch {
		case err != nil:
			return nil, err
		case line == "" && (field.Value.Has("default") || !required):
			return field.Value.Get("default"), nil
		case line == "":
			continue
		}
		value, err := readField(form, s, line)
		if err != nil {
			u.printf("  %v\n", err)
			continue
		}
		problems := schema.Mismatches(field.Value, value)
		if len(problems) == 0 {
			return value, nil
		}
		u.printf("  %s\n", strings.Join(problems, "; "))
	}
}

// readField also accepts y and n for a boolean, and a list of choices with commas between them.
func readField(form input, s shape, line string) (*jsontree.Value, error) {
	if err := checkUTF8(line); err != nil {
		return nil, err
	}
	yes, known := yesOrNo(line)
	switch types := s.types(); {
	case known && slices.Contains(types, "boolean"):
		return jsontree.NewBool(yes), nil
	case slices.Contains(types, "array") && !strings.HasPrefix(line, "["):
		choices := jsontree.NewArray()
		for choice := range strings.SplitSeq(line, ",") {
			choices.Append(jsontree.NewString(strings.TrimSpace(choice)))
		}
		return choices, nil
	}
	return form.read(s, line)
}

func yesOrNo(line string) (yes, known bool) {
	switch strings.ToLower(strings.TrimSpace(line)) {
	case "y", "yes":
		return true, true
	case "n", "no":
		return false, true
	}
	return false, false
}
