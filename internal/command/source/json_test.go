package source_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// oddTool has everything that a typed client would lose: the order of keys, digits,
// a key that MCP does not define, and a header annotation that is invalid.
const oddTool = `{"name":"é","zeta":1,"inputSchema":{"type":"object","properties":{"z":{"maximum":20500000000000000007,"minimum":1.0},"a":{"type":"array","x-mcp-header":"no good"},"t":true}},"annotations":{"readOnlyHint":"yes"}}`

func utf16(t testing.TB, text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	encoded, err := unicode.UTF16(order, mark).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func savedForms(t testing.TB) map[string]string {
	result := "{\n\"tools\": [\n" + oddTool + "\n]}\n"
	return map[string]string{
		"result":              result,
		"BOM and CRLF":        "\uFEFF" + strings.ReplaceAll(result, "\n", "\r\n"),
		"UTF-16LE":            utf16(t, result, unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":            utf16(t, result, unicode.BigEndian, unicode.UseBOM),
		"UTF-16LE, no BOM":    utf16(t, result, unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE, no BOM":    utf16(t, result, unicode.BigEndian, unicode.IgnoreBOM),
		"envelope":            `{"jsonrpc":"2.0","id":1,"result":` + result + `}`,
		"bare array":          "[" + oddTool + "]",
		"contract file":       `{"format":1,"tools":[` + oddTool + `],"prompts":[],"resources":[],"resourceTemplates":[]}`,
		"null for empty list": `{"tools":[` + oddTool + `],"prompts":null}`,
	}
}

func TestParseJSON(t *testing.T) {
	for form, text := range savedForms(t) {
		c, err := source.ParseJSON("f.json", []byte(text))
		if err != nil {
			t.Errorf("%s: %v", form, err)
		} else if len(c.Tools) != 1 || c.Tools[0].JSON.String() != oddTool {
			t.Errorf("%s: got %s", form, c.File())
		}
	}
}

func TestParseJSONErrors(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                            "f.json: empty",
		"{\r\n \"tools\": [\r\n  nope]}": "f.json:3:4: invalid JSON: ",
		"\uFEFF{\"tools\":[":             "f.json:1:11: invalid JSON: the JSON ends too soon",
		`{"tools":[],"tools":[]}`:        "f.json:1:13: invalid JSON: duplicate",
		`{"name":"a"}`:                   `f.json: no "tools" key`,
		`7`:                              `f.json: no "tools" key`,
		`{"tools":{}}`:                   `f.json: "tools" must be an array, but is object`,
		`[{"name":"a"},7]`:               `f.json: tools[1] must be an object with a string "name"`,
		`{"format":2,"tools":[]}`:        "f.json: contract format 2 is newer than this mcpgen",
		`{"format":"x","tools":[]}`:      `f.json: "format" is "x"`,
		`{"id":1,"error":{"code":-1}}`:   `f.json: contains an error and no result: {"code":-1}`,
		strings.Repeat("[", 100000):      "f.json:1:10001: invalid JSON: ",
	} {
		if _, err := source.ParseJSON("f.json", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestNearlyJSON(t *testing.T) {
	for text, want := range map[string]string{
		"event: message\ndata: {}": "event stream",
		"```json\n[]\n```":         "Markdown fence",
		"[ // none\n]":             "JSON has no comments",
		`[{"name":"a"},]`:          "f.json:1:14: invalid JSON: invalid character ',' at start of value; remove this comma",
	} {
		_, err := source.ParseJSON("f.json", []byte(text))
		wantError(t, err, want)
	}
}

func TestAProgramInPlaceOfJSON(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"start": "#!/bin/sh\n"})
	for arg, command := range map[string]string{self: self, "start": "./start"} {
		_, err := source.Read(t.Context(), source.Spec{Args: []string{arg}, Dir: dir})
		wantError(t, err, arg+" is a program", "write -- "+command)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	_, err := source.Read(t.Context(), source.Spec{Args: []string{"-"}, Stdin: endless{}})
	wantError(t, err, "stdin: more than 64 MiB")
}

func TestSourcesAreJoined(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{"A.JSON": `[{"name":"a"}]`, "saved reply": `[{"name":"b"}]`})
	c, err := source.Read(t.Context(), source.Spec{
		Args: []string{"A.JSON", "saved reply", "-"}, Dir: dir, Stdin: strings.NewReader(`[{"name":"c"}]`),
	})
	wantNames(t, c, err, "a b c")

	_, err = source.Read(t.Context(), source.Spec{Args: []string{"absent.json"}, Dir: dir})
	wantError(t, err, "open ", "absent.json")
}

func FuzzParseJSON(f *testing.F) {
	for _, text := range savedForms(f) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := source.ParseJSON("f.json", data)
		if err != nil {
			return
		}
		again, err := source.ParseJSON("f.json", c.File())
		if err != nil || string(again.File()) != string(c.File()) {
			t.Errorf("the contract file does not read back: %v", err)
		}
	})
}

func TestAnUnfinishedListIsWarnedOf(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, map[string]string{
		"1.json": `{"result":{"tools":[{"name":"a"}],"nextCursor":"2"}}`, "2.json": `{"tools":[{"name":"b"}],"nextCursor":null}`,
	})
	for args, want := range map[string]int{"1.json": 1, "2.json": 0, "1.json 2.json": 0} {
		warnings := 0
		_, err := source.Read(t.Context(), source.Spec{Args: strings.Fields(args), Dir: dir, Warn: func(string) { warnings++ }})
		if err != nil || warnings != want {
			t.Errorf("%s gives %d warnings and %v, want %d", args, warnings, err, want)
		}
	}
}
