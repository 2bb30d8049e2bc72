package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/mcpgen/mcpgen/runtime"
)

const contactSchema = `{
	"$schema": "https://json-schema.org/draft/2020-12/schema",
	"type": "object",
	"$defs": {
		"address": {
			"$anchor": "addressDef",
			"type": "object",
			"properties": {"street": {"type": "string"}, "city": {"type": "string"}}
		}
	},
	"properties": {
		"name": {"type": "string"},
		"address": {"$ref": "#/$defs/address"},
		"contactMethod": {"type": "string", "enum": ["phone", "email"]},
		"phone": {"type": "string"},
		"email": {"type": "string"}
	},
	"allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
	"if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
	"then": {"required": ["phone"]},
	"else": {"required": ["email"]},
	"additionalProperties": false
}`

// handWritten holds a tool whose schema cannot be generated from a Go type.
func handWritten() runtime.Router {
	return runtime.Router{Name: "handWritten", Tools: []runtime.Tool{{
		Name:        "json_schema_2020_12_tool",
		Description: "Tool with JSON Schema 2020-12 features",
		InputSchema: contactSchema,
		Handler:     contact,
	}}}
}

// contact checks its own arguments, as every tool added by hand must.
func contact(_ context.Context, call *runtime.Call) error {
	var args struct {
		Name, ContactMethod string
		Phone, Email        *string
		Address             map[string]any
	}
	decoder := json.NewDecoder(bytes.NewReader(call.Arguments()))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&args); err != nil {
		return runtime.InvalidArguments(err)
	}
	reach := map[string]*string{"phone": args.Phone, "email": args.Email, "": args.Email}[args.ContactMethod]
	if reach == nil {
		return runtime.InvalidArguments(errors.New(`give a phone with the contactMethod "phone", or else an email`))
	}
	call.SetText("Contact: " + *reach)
	return nil
}

const dynamicName = "test_dynamic"

func sayHello(_ context.Context, call *runtime.Call) error {
	call.SetText("Hello.")
	return nil
}

// ChangeTools adds a tool, or replaces it, so that listening clients are told.
//
//mcp:tool name=test_trigger_tool_change
func ChangeTools(ctx context.Context) error {
	server := runtime.RequestFrom(ctx).Server()
	server.Remove(runtime.KindTool, dynamicName)
	tool := runtime.Tool{Name: dynamicName, Description: "Added at run time.", Handler: sayHello}
	return server.Add(runtime.Router{Tools: []runtime.Tool{tool}})
}

// ChangePrompts adds a prompt, or replaces it, so that listening clients are told.
//
//mcp:tool name=test_trigger_prompt_change
func ChangePrompts(ctx context.Context) error {
	server := runtime.RequestFrom(ctx).Server()
	server.Remove(runtime.KindPrompt, dynamicName)
	prompt := runtime.Prompt{Name: dynamicName, Description: "Added at run time.", Handler: sayHello}
	return server.Add(runtime.Router{Prompts: []runtime.Prompt{prompt}})
}
