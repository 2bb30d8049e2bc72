package jsbody

import (
	"reflect"
	"strings"
	"unicode"

	"github.com/dlclark/regexp2/v2/syntax"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// checker finds the mistakes that JavaScript calls early errors, and that goja
// reports only when it compiles. Using its compiler would link the whole
// interpreter into the generator. Errors that need strict mode, super or private
// class members are not looked for here.
type checker struct {
	scope *scope
	first *Error // its Offset is in the wrapped source
}

func (c *checker) fail(at ast.Node, message string) {
	if c.first == nil {
		c.first = &Error{int(at.Idx0()) - 1, message}
	}
}

func (c *checker) visit(node ast.Node) {
	outer := c.scope
	c.enterScope(node)
	c.check(node)
	c.visitChildren(reflect.ValueOf(node).Elem())
	c.scope = outer
}

// visitChildren uses reflection because package ast has no way to walk a tree.
func (c *checker) visitChildren(node reflect.Value) {
	for field, value := range node.Fields() {
		// DeclarationList repeats the var statements of a function's body.
		if field.IsExported() && field.Name != "DeclarationList" {
			c.visitValue(value)
		}
	}
}

func (c *checker) visitValue(value reflect.Value) {
	switch value.Kind() {
	case reflect.Slice:
		for i := range value.Len() {
			c.visitValue(value.Index(i))
		}
	case reflect.Interface:
		c.visitValue(value.Elem())
	case reflect.Struct:
		c.visitValue(value.Addr())
	case reflect.Pointer:
		if node, ok := value.Interface().(ast.Node); ok && !value.IsNil() {
			c.visit(node)
		}
	default:
	}
}

func (c *checker) check(node ast.Node) {
	switch node := node.(type) {
	case *ast.VariableStatement:
		c.declareVars(node.List...)
	case *ast.ForLoopInitializerVarDeclList:
		c.declareVars(node.List...)
	case *ast.ForIntoVar:
		c.declareVars(node.Binding)
	case *ast.LexicalDeclaration:
		for _, binding := range node.List {
			if node.Token == token.CONST && binding.Initializer == nil {
				c.fail(binding.Target, "Missing initializer in const declaration")
			}
		}
	case *ast.FunctionLiteral:
		if node.Async && node.Generator {
			c.fail(node, "Async generators are not supported yet")
		}
	case *ast.ObjectLiteral:
		c.checkObject(node)
	case *ast.ClassLiteral:
		c.checkClass(node)
	case *ast.RegExpLiteral:
		c.checkRegExp(node)
	case *ast.ForStatement:
		c.checkLoopBody(node.Body)
	case *ast.ForInStatement:
		c.checkLoopBody(node.Body)
	case *ast.ForOfStatement:
		c.checkLoopBody(node.Body)
	case *ast.WhileStatement:
		c.checkLoopBody(node.Body)
	case *ast.DoWhileStatement:
		c.checkLoopBody(node.Body)
	}
}

func (c *checker) checkLoopBody(body ast.Statement) {
	if _, ok := body.(*ast.FunctionDeclaration); ok {
		c.fail(body, "A function cannot be the body of a loop")
	}
}

func isKey(key ast.Expression, name string) bool {
	literal, ok := key.(*ast.StringLiteral)
	return ok && literal.Value.String() == name
}

func (c *checker) checkObject(object *ast.ObjectLiteral) {
	hasProto := false
	for _, property := range object.Value {
		switch property := property.(type) {
		case *ast.PropertyShort:
			if property.Initializer != nil {
				c.fail(property.Initializer, "Invalid shorthand property initializer")
			}
		case *ast.PropertyKeyed:
			if !property.Computed && property.Kind == ast.PropertyKindValue && isKey(property.Key, "__proto__") {
				if hasProto {
					c.fail(property, "Duplicate __proto__ fields are not allowed in object literals")
				}
				hasProto = true
			}
		}
	}
}

func (c *checker) checkClass(class *ast.ClassLiteral) {
	hasConstructor := false
	for _, element := range class.Body {
		method, ok := element.(*ast.MethodDefinition)
		if ok && !method.Static && !method.Computed && isKey(method.Key, "constructor") {
			if hasConstructor {
				c.fail(method.Key, "A class may only have one constructor")
			}
			hasConstructor = true
		}
	}
}

func (c *checker) checkRegExp(literal *ast.RegExpLiteral) {
	for _, flag := range literal.Flags {
		// goja runs a pattern whose u is repeated.
		if !strings.ContainsRune("gimsuy", flag) || flag != 'u' && strings.Count(literal.Flags, string(flag)) > 1 {
			c.fail(literal, "Invalid regular expression flags '"+literal.Flags+"'")
		}
	}
	// goja rewrites some characters outside ASCII before it parses a pattern.
	isPlain := !strings.Contains(literal.Pattern, `\u`) &&
		!strings.ContainsFunc(literal.Pattern, func(r rune) bool { return r > unicode.MaxASCII })
	if !isPlain {
		return
	}
	options := syntax.ECMAScript
	if strings.Contains(literal.Flags, "u") {
		options |= syntax.Unicode
	}
	if _, err := syntax.Parse(literal.Pattern, syntax.ParseOptions{RegexOptions: options}); err != nil {
		c.fail(literal, "Invalid regular expression: "+err.Error())
	}
}
