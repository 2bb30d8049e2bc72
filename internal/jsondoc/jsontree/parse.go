package jsontree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// SyntaxError gives the position and the cause of invalid JSON.
type SyntaxError struct {
	Line, Column int
	Cause        string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Cause) }

// Parse reads exactly one JSON value. Duplicate keys and invalid UTF-8 are
// refused. Its error is a *SyntaxError.
func Parse(data []byte) (*Value, error) {
	value, rest, err := ParsePrefix(data)
	if err != nil {
		return nil, err
	}
	if rest = bytes.TrimLeft(rest, " \t\r\n"); len(rest) > 0 {
		return nil, syntaxError(data, len(data)-len(rest), "unexpected text after the JSON value")
	}
	return value, nil
}

// ParsePrefix reads the JSON value that data starts with, and returns what follows it.
func ParsePrefix(data []byte) (value *Value, rest []byte, err error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	value, err = read(decoder)
	var syntax *jsontext.SyntacticError
	switch {
	case err == nil:
		return value, data[decoder.InputOffset():], nil
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, nil, syntaxError(data, len(data), "the JSON ends too soon")
	case errors.As(err, &syntax) && syntax.Err != nil:
		return nil, nil, syntaxError(data, int(syntax.ByteOffset), syntax.Err.Error())
	}
	return nil, nil, syntaxError(data, int(decoder.InputOffset()), err.Error())
}

// MustParse is Parse for literals in this program.
func MustParse(literal string) *Value {
	value, err := Parse([]byte(literal))
	if err != nil {
		panic(fmt.Sprintf("jsontree: %v in %s", err, literal))
	}
	return value
}

func syntaxError(data []byte, offset int, cause string) *SyntaxError {
	before := data[:min(offset, len(data))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{Line: bytes.Count(before, []byte("\n")) + 1, Column: utf8.RuneCount(line) + 1, Cause: cause}
}

func read(decoder *jsontext.Decoder) (*Value, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return readObject(decoder)
	case '[':
		return readArray(decoder)
	case '"':
		return NewString(token.String()), nil
	case '0':
		return NewNumber(token.String()), nil
	case 'n':
		return NewNull(), nil
	default:
		return NewBool(token.Bool()), nil
	}
}

func readObject(decoder *jsontext.Decoder) (*Value, error) {
	object := NewObject()
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return object, err
		}
		key := token.String()
		value, err := read(decoder)
		if err != nil {
			return nil, err
		}
		object.members = append(object.members, Member{key, value})
	}
}

func readArray(decoder *jsontext.Decoder) (*Value, error) {
	array := NewArray()
	for decoder.PeekKind() != ']' {
		item, err := read(decoder)
		if err != nil {
			return nil, err
		}
		array.Append(item)
	}
	_, err := decoder.ReadToken()
	return array, err
}
