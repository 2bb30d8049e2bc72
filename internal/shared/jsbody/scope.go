package jsbody

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// scope is a function, a block, a loop or a switch, with the names that it declares.
type scope struct {
	outer      *scope
	isFunction bool // a var belongs to the nearest such scope
	// lexical holds the names from let, const and class, which may be declared only once.
	lexical map[unistring.String]bool
	// body is the block that must not redeclare parameters, which are those of a function or a catch.
	body       ast.Node
	parameters map[unistring.String]bool
}

// enterScope starts the scope that node opens, if any, and declares its lexical names.
func (c *checker) enterScope(node ast.Node) {
	open := func(isFunction bool, body ast.Node) {
		c.scope = &scope{c.scope, isFunction, map[unistring.String]bool{}, body, map[unistring.String]bool{}}
	}
	switch node := node.(type) {
	case *ast.FunctionLiteral:
		open(true, node.Body)
		c.declareParameters(node.ParameterList, false)
	case *ast.ArrowFunctionLiteral:
		open(true, node.Body)
		c.declareParameters(node.ParameterList, true)
	case *ast.ClassStaticBlock:
		open(true, node.Block)
	case *ast.CatchStatement:
		open(false, node.Body)
		eachName(node.Parameter, func(name *ast.Identifier) { c.scope.parameters[name.Name] = true })
	case *ast.BlockStatement:
		if c.scope.body != node {
			open(false, nil)
		}
		c.declareStatements(node.List)
	case *ast.SwitchStatement:
		open(false, nil)
		var statements []ast.Statement
		for _, clause := range node.Body {
			statements = append(statements, clause.Consequent...)
		}
		c.declareStatements(statements)
	case *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement:
		open(false, nil)
	case *ast.ForLoopInitializerLexicalDecl:
		c.declareStatements([]ast.Statement{&node.LexicalDeclaration})
	case *ast.ForDeclaration:
		eachName(node.Target, c.declareLexical)
	}
}

func (c *checker) declareParameters(list *ast.ParameterList, isArrow bool) {
	// Only an ordinary function whose parameters are all plain names may repeat one.
	mayRepeat := !isArrow && list.Rest == nil
	for _, binding := range list.List {
		_, isName := binding.Target.(*ast.Identifier)
		mayRepeat = mayRepeat && isName && binding.Initializer == nil
	}
	declare := func(name *ast.Identifier) {
		if c.scope.parameters[name.Name] && !mayRepeat {
			c.fail(name, "Duplicate parameter name not allowed in this context")
		}
		c.scope.parameters[name.Name] = true
	}
	for _, binding := range list.List {
		eachName(binding.Target, declare)
	}
	eachName(list.Rest, declare)
}

func (c *checker) declareStatements(statements []ast.Statement) {
	for _, statement := range statements {
		switch statement := statement.(type) {
		case *ast.LexicalDeclaration:
			for _, binding := range statement.List {
				eachName(binding.Target, c.declareLexical)
			}
		case *ast.ClassDeclaration:
			c.declareLexical(statement.Class.Name)
		}
	}
	for _, statement := range statements {
		if function, ok := statement.(*ast.FunctionDeclaration); ok && c.scope.lexical[function.Function.Name.Name] {
			c.redeclared(function.Function.Name)
		}
	}
}

func (c *checker) declareLexical(name *ast.Identifier) {
	if c.scope.lexical[name.Name] || c.scope.parameters[name.Name] {
		c.redeclared(name)
	}
	c.scope.lexical[name.Name] = true
}

func (c *checker) declareVars(bindings ...*ast.Binding) {
	for _, binding := range bindings {
		eachName(binding.Target, func(name *ast.Identifier) {
			s := c.scope
			for !s.lexical[name.Name] && !s.isFunction {
				s = s.outer
			}
			if s.lexical[name.Name] {
				c.redeclared(name)
			}
		})
	}
}

func (c *checker) redeclared(name *ast.Identifier) {
	c.fail(name, "Identifier '"+name.Name.String()+"' has already been declared")
}

// eachName visits the names that a target declares: a, b and c in {a, x: [b = 1], ...c}.
func eachName(target ast.Expression, visit func(*ast.Identifier)) {
	switch target := target.(type) {
	case *ast.Identifier:
		visit(target)
	case *ast.AssignExpression:
		eachName(target.Left, visit)
	case *ast.PropertyShort:
		visit(&target.Name)
	case *ast.PropertyKeyed:
		eachName(target.Value, visit)
	case *ast.ArrayPattern:
		for _, element := range target.Elements {
			eachName(element, visit)
		}
		eachName(target.Rest, visit)
	case *ast.ObjectPattern:
		for _, property := range target.Properties {
			eachName(property, visit)
		}
		eachName(target.Rest, visit)
	}
}
