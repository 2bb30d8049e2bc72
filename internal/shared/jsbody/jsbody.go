// Package jsbody parses and checks a tool's script, which is the body of an async
// JavaScript function of args and api. The generator imports it, so it uses only
// goja's parser: the interpreter takes a long time to build.
package jsbody

import (
	"errors"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// head has no line break, so that line numbers in errors match the script's.
const (
	head = "(async function (args, api) {"
	tail = "\n})"
)

// Error is a syntax error at a byte of the script.
type Error struct {
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Parse returns a program whose value is the script's function.
func Parse(script string) (*ast.Program, *Error) {
	source := head + script + tail
	fault := func(offset int, message string) *Error {
		if offset >= len(head)+len(script) {
			return &Error{len(strings.TrimRight(script, " \t\n")), "the script's brackets, quotes or comments do not balance"}
		}
		return &Error{max(offset-len(head), 0), message}
	}
	// A source map comment would make the parser read a file.
	tree, err := parser.ParseFile(nil, "script", source, 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok && len(list) > 0 {
		return nil, fault(list[0].Offset, list[0].Message)
	} else if err != nil {
		return nil, fault(0, err.Error())
	}
	if !isOneFunction(tree) {
		return nil, fault(len(source), "")
	}
	var c checker
	c.visit(tree.Body[0])
	if c.first != nil {
		return nil, fault(c.first.Offset, c.first.Message)
	}
	return tree, nil
}

func isOneFunction(tree *ast.Program) bool {
	if len(tree.Body) != 1 {
		return false
	}
	statement, ok := tree.Body[0].(*ast.ExpressionStatement)
	if ok {
		_, ok = statement.Expression.(*ast.FunctionLiteral)
	}
	return ok
}
