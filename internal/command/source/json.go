package source

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/text"
)

// maxBytes is the size limit of a JSON file, and of all the lists of one server together.
const maxBytes = 64 << 20

var errTooLarge = fmt.Errorf("more than %d MiB of JSON, which is the limit for a source", maxBytes>>20)

// ParseJSON reads a contract file, a tools/list result with or without its
// JSON-RPC envelope, or a bare array of tools. Errors start with name.
func ParseJSON(name string, data []byte) (*contract.Contract, error) {
	c, _, err := parsePage(name, data)
	return c, err
}

// parsePage is ParseJSON, and also reports whether the result says that more pages follow.
func parsePage(name string, data []byte) (c *contract.Contract, more bool, err error) {
	if len(data) > maxBytes {
		return nil, false, fmt.Errorf("%s: %w", name, errTooLarge)
	}
	decoded := text.ToUTF8(data)
	if len(bytes.TrimSpace(decoded)) == 0 {
		return nil, false, fmt.Errorf("%s: empty; expected a tools/list result or a contract file", name)
	}
	root, err := jsontree.Parse(decoded)
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		at := diag.Position{File: name, Line: syntax.Line, Column: syntax.Column}
		return nil, false, Mistakes{{Position: at, Message: "invalid JSON: " + syntax.Cause + hint(syntax.Cause, decoded)}}
	}
	root, err = unwrap(root)
	if err == nil {
		c, err = fromResult(root)
	}
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", name, err)
	}
	return c, root.Get("nextCursor").Text() != "", nil
}

// hint returns advice for the common causes of a JSON syntax error, or "".
func hint(cause string, text []byte) string {
	switch text = bytes.TrimSpace(text); {
	case bytes.HasPrefix(text, []byte("event:")), bytes.HasPrefix(text, []byte("data:")):
		return `; this is an event stream, so keep only what follows "data:", or give the server's URL`
	case bytes.HasPrefix(text, []byte("```")):
		return "; remove the Markdown fence"
	case strings.Contains(cause, "'/'"):
		return "; JSON has no comments"
	case strings.Contains(cause, "','"):
		return "; remove this comma"
	}
	return ""
}

func fromResult(root *jsontree.Value) (*contract.Contract, error) {
	if err := checkFormat(root.Get("format")); err != nil {
		return nil, err
	}
	c, found := &contract.Contract{}, false
	for _, list := range lists {
		if root.Has(list.key) {
			found = true
			if err := list.collect(c, root); err != nil {
				return nil, err
			}
		}
	}
	if !found {
		return nil, errors.New(`no "tools" key; expected a tools/list result, an array of tools or a contract file`)
	}
	return c, nil
}

// unwrap returns the object that holds the lists.
func unwrap(root *jsontree.Value) (*jsontree.Value, error) {
	switch {
	case root.Kind() == jsontree.Array:
		return jsontree.NewObject().Set("tools", root), nil
	case root.Has("tools"):
		return root, nil
	case root.Has("result"):
		return root.Get("result"), nil
	case root.Has("error"):
		return nil, fmt.Errorf("contains an error and no result: %s", root.Get("error"))
	}
	return root, nil
}

func checkFormat(format *jsontree.Value) error {
	switch n, _ := format.Int(); {
	case format == nil, n == contract.Format:
		return nil
	case n > contract.Format:
		return fmt.Errorf("contract format %d is newer than this mcpgen, which reads format %d; upgrade mcpgen",
			n, contract.Format)
	}
	return fmt.Errorf(`"format" is %s, but a contract file has %d; generate it again`, format, contract.Format)
}

// list is one of the four lists of a contract.
type list struct {
	key, method, capability string
	entries                 func(*contract.Contract) *[]contract.Entry
}

var (
	tools = list{"tools", "tools/list", "tools",
		func(c *contract.Contract) *[]contract.Entry { return &c.Tools }}
	prompts = list{"prompts", "prompts/list", "prompts",
		func(c *contract.Contract) *[]contract.Entry { return &c.Prompts }}
	resources = list{"resources", "resources/list", "resources",
		func(c *contract.Contract) *[]contract.Entry { return &c.Resources }}
	templates = list{"resourceTemplates", "resources/templates/list", "resources",
		func(c *contract.Contract) *[]contract.Entry { return &c.ResourceTemplates }}

	lists = []list{tools, prompts, resources, templates}
)

// collect adds to c the entries that result holds under the list's key.
func (l list) collect(c *contract.Contract, result *jsontree.Value) error {
	items := result.Get(l.key)
	// Servers written in Go send null for an empty list.
	if kind := items.Kind(); kind != jsontree.Array && kind != jsontree.Null {
		return fmt.Errorf("%q must be an array, but is %s", l.key, kind)
	}
	entries := l.entries(c)
	for _, item := range items.Items() {
		if item.Get("name").Kind() != jsontree.String {
			return fmt.Errorf(`%s[%d] must be an object with a string "name"`, l.key, len(*entries))
		}
		*entries = append(*entries, contract.Entry{JSON: item})
	}
	return nil
}
