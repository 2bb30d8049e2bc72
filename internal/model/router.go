package model

import (
	"unicode"
	"unicode/utf8"
)

// RouterID tells the routers of a package apart. It is zero for the default
// router of the plain functions, and for that of a config.
type RouterID struct {
	Receiver  string // the name of the type whose methods it serves
	Interface bool   // Receiver is an interface
	Name      string // from router=
}

// Func returns the name of the generated function or method that returns the router.
func (id RouterID) Func() string {
	if !id.Interface {
		return "MCPRouter" + id.Name
	}
	first, size := utf8.DecodeRuneInString(id.Receiver)
	return "MCPRouterFor" + string(unicode.ToUpper(first)) + id.Receiver[size:]
}
