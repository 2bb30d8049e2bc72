package main

import (
	"context"
	"fmt"

	"github.com/mcpgen/mcpgen/runtime"
)

// SimplePrompt is a prompt of one message.
//
//mcp:prompt name=test_simple_prompt
func SimplePrompt() string { return "This is a simple prompt for testing." }

// Pair is two arguments.
type Pair struct {
	// First test argument
	Arg1 string `json:"arg1"`
	// Second test argument
	Arg2 string `json:"arg2"`
}

// PairPrompt repeats its arguments.
//
//mcp:prompt name=test_prompt_with_arguments
func PairPrompt(args Pair) string {
	return fmt.Sprintf("Prompt with arguments: arg1='%s', arg2='%s'", args.Arg1, args.Arg2)
}

// Embedding names a resource.
type Embedding struct {
	// URI of the resource to embed
	ResourceURI string `json:"resourceUri"`
}

// ResourcePrompt embeds a resource.
//
//mcp:prompt name=test_prompt_with_embedded_resource
func ResourcePrompt(args Embedding) []runtime.Message {
	return []runtime.Message{
		{Content: runtime.EmbeddedResource{
			URI: args.ResourceURI, MIMEType: "text/plain", Text: "Embedded resource content for testing.",
		}},
		{Content: runtime.Text("Please process the embedded resource above.")},
	}
}

// ImagePrompt shows a picture.
//
//mcp:prompt name=test_prompt_with_image
func ImagePrompt() []runtime.Message {
	return []runtime.Message{{Content: picture()}, {Content: runtime.Text("Please analyze the image above.")}}
}

// AskingPrompt asks the user what it should be about.
//
//mcp:prompt name=test_input_required_result_prompt
func AskingPrompt(ctx context.Context) (string, error) {
	var form Background
	_, err := runtime.Elicit(ctx, "user_context", "What context should the prompt use?", &form)
	return "Answer in this context: " + form.Context, err
}
