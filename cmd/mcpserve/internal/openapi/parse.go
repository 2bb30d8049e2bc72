package openapi

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi/datamodel"
	"github.com/pb33f/libopenapi/utils"

	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
)

const (
	// maxAliasValues is how many values a file's YAML aliases may add to it.
	maxAliasValues = 250_000
	maxDepth       = 200
)

// parse reads a JSON or YAML file, and adds the place of each value to positions.
func parse(path string, data []byte, positions map[*jsontree.Value]diag.Position) (*jsontree.Value, error) {
	read := readYAML
	if json.Valid(data) {
		read = readJSON
	}
	root, err := read(data)
	if err != nil {
		return nil, errorAt(diag.Position{File: path}, "%v", err)
	}
	if root.Kind == yaml.ScalarNode {
		return nil, syntaxError(path, data)
	}
	// No file has more values than bytes, until its aliases are expanded.
	c := converter{path: path, positions: positions, valuesLeft: len(data) + maxAliasValues}
	return c.convert(root, 0)
}

func readYAML(data []byte) (*yaml.Node, error) {
	// A file that a document refers to has no "openapi" key, so the library's check for one is bypassed.
	info, err := datamodel.ExtractSpecInfoWithConfig(data, &datamodel.DocumentConfiguration{
		BypassDocumentCheck: true, SkipJSONConversion: true,
	})
	if err != nil || len(info.RootNode.Content) == 0 {
		return nil, errors.New("the file is empty")
	}
	return info.RootNode.Content[0], nil
}

// syntaxError finds what is wrong with a file. libopenapi only returns such a file as one long string.
func syntaxError(path string, data []byte) error {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		_, err := jsontree.Parse(data)
		if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
			pos := diag.Position{File: path, Line: syntax.Line, Column: syntax.Column}
			return errorAt(pos, "invalid JSON: %s", syntax.Cause)
		}
	}
	err := yaml.Unmarshal(data, new(yaml.Node))
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		pos := diag.Position{File: path, Line: syntax.Mark.Line, Column: syntax.Mark.Column}
		// Quoting the line shows a cause that cannot be seen, such as a tab or a no-break space.
		lines := bytes.Split(data, []byte("\n"))
		line := lines[min(max(pos.Line, 1), len(lines))-1]
		return errorAt(pos, "invalid YAML: %s, in the line %.60q", syntax.Message, line)
	}
	return errorAt(diag.Position{File: path}, "the file holds no JSON or YAML object")
}

// converter turns YAML nodes into JSON values, expanding aliases and merge keys.
type converter struct {
	path       string
	positions  map[*jsontree.Value]diag.Position
	valuesLeft int
}

func (c *converter) position(node *yaml.Node) diag.Position {
	return diag.Position{File: c.path, Line: node.Line, Column: node.Column}
}

func (c *converter) convert(node *yaml.Node, depth int) (value *jsontree.Value, err error) {
	pos := c.position(node)
	c.valuesLeft--
	if c.valuesLeft < 0 {
		return nil, errorAt(pos, "the YAML aliases expand to more than %d values; use $ref instead", maxAliasValues)
	}
	if depth > maxDepth {
		return nil, errorAt(pos, "values are nested more than %d deep, or an alias contains itself; use $ref instead", maxDepth)
	}
	switch node = utils.ResolveMergeNodes(node); node.Kind {
	case yaml.MappingNode:
		value, err = c.mapping(node, depth)
	case yaml.SequenceNode:
		value, err = c.sequence(node, depth)
	default:
		value = scalar(node)
	}
	c.positions[value] = pos
	return value, err
}

func (c *converter) mapping(node *yaml.Node, depth int) (*jsontree.Value, error) {
	var members []jsontree.Member
	lines := map[string]int{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := utils.NodeAlias(node.Content[i])
		if line, repeated := lines[key.Value]; repeated {
			return nil, errorAt(c.position(key), "the key %q is also on line %d; remove one", key.Value, line)
		}
		lines[key.Value] = key.Line
		value, err := c.convert(node.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		members = append(members, jsontree.Member{Key: key.Value, Value: value})
	}
	return jsontree.NewObject(members...), nil
}

func (c *converter) sequence(node *yaml.Node, depth int) (*jsontree.Value, error) {
	array := jsontree.NewArray()
	for _, child := range node.Content {
		item, err := c.convert(child, depth+1)
		if err != nil {
			return nil, err
		}
		array.Append(item)
	}
	return array, nil
}

// scalar converts a YAML scalar. One that JSON has no type for, such as a date, stays a string.
func scalar(node *yaml.Node) *jsontree.Value {
	switch node.ShortTag() {
	case "!!null":
		return jsontree.NewNull()
	case "!!bool":
		var flag bool
		if node.Decode(&flag) == nil {
			return jsontree.NewBool(flag)
		}
	case "!!int", "!!float":
		// A number that is valid JSON keeps every digit. Others, such as 0x10 and .5, are rewritten.
		if value, err := jsontree.Parse([]byte(node.Value)); err == nil {
			return value
		}
		var number float64
		if node.Decode(&number) == nil {
			if literal, err := json.Marshal(number); err == nil {
				return jsontree.NewNumber(string(literal))
			}
		}
	}
	return jsontree.NewString(node.Value)
}
