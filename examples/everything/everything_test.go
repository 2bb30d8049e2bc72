package main

import (
	"errors"
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/runtime"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func TestTools(t *testing.T) {
	client := mcptest.New(t, MCPRouter(), handWritten())
	var route Route
	if client.Call("test_header_param", Route{Region: "west"}).Decode(&route); route.Region != "west" {
		t.Errorf("got %+v", route)
	}
	if got := client.Call("test_image_content", nil).Content[0]; !slices.Equal(got.Data, pixel) || got.MIMEType != "image/png" {
		t.Errorf("got %+v", got)
	}
	for arguments, refused := range map[string]bool{`{"email":"a"}`: false, `{"phone":"1"}`: true, `{"email":"a","fax":"1"}`: true} {
		if got := client.Call("json_schema_2020_12_tool", arguments); got.IsError != refused {
			t.Errorf("%s gave %q", arguments, got.Text)
		}
	}
	if client.Call("test_logging_tool", nil); len(client.Notifications()) != 1 {
		t.Error("the log message did not arrive")
	}
	before := len(client.Tools())
	if client.Call("test_trigger_tool_change", nil); len(client.Tools()) != before+1 {
		t.Error("no tool was added")
	}
}

func TestQuestions(t *testing.T) {
	client := mcptest.New(t, MCPRouter())
	client.Accept("step1", Name{Name: "reader"})
	client.Answer("step2", `{"action":"decline"}`)
	want := "action=accept, content=&{Name:reader}; action=decline, content=&{Color:}"
	if got := client.Call("test_input_required_result_multi_round", nil).Text; got != want {
		t.Errorf("got %q", got)
	}
}

func TestPromptsAndResources(t *testing.T) {
	client := mcptest.New(t, MCPRouter())
	messages := client.Prompt("test_prompt_with_arguments", map[string]string{"arg1": "a", "arg2": "b"})
	if got := messages[0].Content.Text; got != "Prompt with arguments: arg1='a', arg2='b'" {
		t.Errorf("got %q", got)
	}
	if got := client.Read("test://template/7/data").Text; got != `{"id":"7","templateTest":true,"data":"Data for ID: 7"}` {
		t.Errorf("got %q", got)
	}
	if got := client.Read("test://static-binary").Blob; !slices.Equal(got, pixel) {
		t.Errorf("got %q", got)
	}
	_, err := client.Request("resources/read", map[string]any{"uri": "test://absent"})
	if failure, ok := errors.AsType[*runtime.ProtocolError](err); !ok || failure.Code != runtime.CodeInvalidParams {
		t.Errorf("got %v", err)
	}
}
