package generator

import (
	"strconv"
	"strings"
)

// unionSource returns a package with n tools, each of which takes a union of its own.
func unionSource(n int) []byte {
	const tool = `
//mcp:union discriminator=kind
type Shape# interface{ isShape#() }

type Circle# struct{ Radius float64 }
type Square# struct{ Side float64 }

func (Circle#) isShape#() {}
func (Square#) isShape#() {}

// Draws a shape.
//
//mcp:tool
func Draw#(args struct{ Shape Shape# }) string { return "" }
`
	source := []byte("package unions\n")
	for i := range n {
		source = append(source, strings.ReplaceAll(tool, "#", strconv.Itoa(i))...)
	}
	return source
}
