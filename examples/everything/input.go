package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpgen/mcpgen/runtime"
)

func sample(ctx context.Context, name, prompt string) (string, error) {
	result, err := runtime.Sample(ctx, name, runtime.SampleRequest{
		Messages:  []runtime.Message{{Content: runtime.Text(prompt)}},
		MaxTokens: 100,
	})
	return result.Text, err
}

// show asks for a form, and describes what the user did with it.
func show(ctx context.Context, name, message string, form runtime.Form) (string, error) {
	action, err := runtime.Elicit(ctx, name, message, form)
	return fmt.Sprintf("action=%s, content=%+v", action, form), err
}

// SamplingArgs is a question for a model.
type SamplingArgs struct {
	// What to ask the model.
	Prompt string `json:"prompt"`
}

// AskModel passes a prompt to the client's model.
//
//mcp:tool name=test_sampling
func AskModel(ctx context.Context, args SamplingArgs) (string, error) {
	answer, err := sample(ctx, "answer", args.Prompt)
	return "LLM response: " + answer, err
}

// ElicitationArgs is a question for a user.
type ElicitationArgs struct {
	// What to show the user.
	Message string `json:"message"`
}

// AskAccount asks the user for a name and an address.
//
//mcp:tool name=test_elicitation
func AskAccount(ctx context.Context, args ElicitationArgs) (string, error) {
	answer, err := show(ctx, "account", args.Message, &Account{})
	return "User response: " + answer, err
}

// AskProfile shows a form in which every field has a default.
//
//mcp:tool name=test_elicitation_sep1034_defaults
func AskProfile(ctx context.Context) (string, error) {
	answer, err := show(ctx, "profile", "Please review the profile", &Profile{})
	return "Elicitation completed: " + answer, err
}

// AskChoices shows a form with every kind of choice.
//
//mcp:tool name=test_elicitation_sep1330_enums
func AskChoices(ctx context.Context) (string, error) {
	answer, err := show(ctx, "choices", "Please choose", &Choices{})
	return "Elicitation completed: " + answer, err
}

// GreetUser asks for the user's name, and greets them.
//
//mcp:tool name=test_input_required_result_elicitation
func GreetUser(ctx context.Context) (string, error) {
	var form Name
	action, err := runtime.Elicit(ctx, "user_name", "What is your name?", &form)
	if action != runtime.ActionAccept {
		return "Hello!", err
	}
	return "Hello, " + form.Name + "!", nil
}

// AskAfterProgress reports progress and then asks, so that its question travels on a stream.
//
//mcp:tool name=test_streaming_elicitation
func AskAfterProgress(ctx context.Context) (string, error) {
	runtime.Progress(ctx, 1, 2, "About to ask")
	return GreetUser(ctx)
}

// AskCapital asks the client's model a fixed question.
//
//mcp:tool name=test_input_required_result_sampling
func AskCapital(ctx context.Context) (string, error) {
	return sample(ctx, "capital_question", "What is the capital of France?")
}

// NeedSampling fails for a client that cannot sample.
//
//mcp:tool name=test_missing_capability
func NeedSampling(ctx context.Context) (string, error) { return AskCapital(ctx) }

// ListRoots returns the client's roots.
//
//mcp:tool name=test_input_required_result_list_roots
func ListRoots(ctx context.Context) (string, error) {
	roots, err := runtime.Roots(ctx, "client_roots")
	return fmt.Sprint("Roots: ", roots), err
}

// AskConfirmation asks for a confirmation. The server checks the request state before it runs again.
//
//mcp:tool name=test_input_required_result_request_state
func AskConfirmation(ctx context.Context) (string, error) {
	answer, err := show(ctx, "confirm", "Please confirm", &Confirmation{})
	return "state-ok: " + answer, err
}

// GuardState asks for a confirmation, and never runs with request state that was changed.
//
//mcp:tool name=test_input_required_result_tampered_state
func GuardState(ctx context.Context) (string, error) { return AskConfirmation(ctx) }

// AskTogether asks three things in one round.
//
//mcp:tool name=test_input_required_result_multiple_inputs
func AskTogether(ctx context.Context) (string, error) {
	hello, nameErr := GreetUser(ctx)
	greeting, sampleErr := sample(ctx, "greeting", "Generate a greeting")
	roots, rootsErr := ListRoots(ctx)
	return fmt.Sprintln(hello, greeting, roots), errors.Join(nameErr, sampleErr, rootsErr)
}

// AskInTurn asks a second question once the first is answered.
//
//mcp:tool name=test_input_required_result_multi_round
func AskInTurn(ctx context.Context) (string, error) {
	name, err := show(ctx, "step1", "Step 1: What is your name?", &Name{})
	if err != nil {
		return "", err
	}
	color, err := show(ctx, "step2", "Step 2: What is your favorite color?", &Color{})
	return name + "; " + color, err
}

// AskWhoCan asks the client's model if it has one, and else the user.
//
//mcp:tool name=test_input_required_result_capabilities
func AskWhoCan(ctx context.Context) (string, error) {
	switch client := runtime.RequestFrom(ctx).Client(); {
	case client.Sampling:
		return AskCapital(ctx)
	case client.Elicitation:
		return GreetUser(ctx)
	}
	return "This client cannot be asked anything.", nil
}
