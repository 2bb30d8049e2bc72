package openapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/pb33f/go-yaml"
)

// jsonReader reads valid JSON into YAML nodes, which have positions.
//
// The YAML parser would misread some JSON: it takes U+0085 and U+2028 in a string for line
// breaks, refuses U+FFFF, and reads 1e400 as a string.
type jsonReader struct {
	data    []byte
	decoder *json.Decoder
	// offset is where the latest value starts. line and column count from 1.
	offset, line, column int
}

func readJSON(data []byte) (*yaml.Node, error) {
	r := jsonReader{data: data, decoder: json.NewDecoder(bytes.NewReader(data)), line: 1, column: 1}
	r.decoder.UseNumber()
	return r.read()
}

// read returns the next value or key.
func (r *jsonReader) read() (*yaml.Node, error) {
	r.advance()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line, Column: r.column}
	token, err := r.decoder.Token()
	switch token := token.(type) {
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		err = r.readContent(node)
	case string:
		node.Tag, node.Value = "!!str", token
	case json.Number:
		node.Tag, node.Value = "!!float", token.String()
	case bool:
		node.Tag, node.Value = "!!bool", fmt.Sprint(token)
	default:
		node.Tag = "!!null"
	}
	return node, err
}

// readContent reads an array's items, or an object's keys and values, and the bracket that closes it.
func (r *jsonReader) readContent(parent *yaml.Node) error {
	for r.decoder.More() {
		child, err := r.read()
		if err != nil {
			return err
		}
		parent.Content = append(parent.Content, child)
	}
	_, err := r.decoder.Token()
	return err
}

// advance moves the position to the start of the decoder's next token.
func (r *jsonReader) advance() {
	next := len(r.data) - len(bytes.TrimLeft(r.data[r.decoder.InputOffset():], " \t\r\n,:"))
	passed := r.data[r.offset:next]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		r.line += bytes.Count(passed, []byte("\n"))
		r.column, passed = 1, passed[last+1:]
	}
	r.column += utf8.RuneCount(passed)
	r.offset = next
}
