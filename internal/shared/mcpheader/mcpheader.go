// Package mcpheader holds the rules for the schema keyword x-mcp-header, and
// the syntax of HTTP header names. An HTTP client must drop a tool that breaks
// these rules, so the generator, the linter and the runtime all check them.
package mcpheader

import "strings"

// Keyword marks a property that HTTP clients repeat in an Mcp-Param header.
const Keyword = "x-mcp-header"

// MaxInteger is the largest magnitude of an integer in a header: the largest that JavaScript holds exactly.
const MaxInteger = 1<<53 - 1

// IsToken reports whether name is a token of RFC 9110, as a header's name must be.
func IsToken(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(c rune) bool {
		return c <= ' ' || c > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, c)
	})
}

// Mark is one use of the keyword.
type Mark struct {
	// Name is the keyword's value.
	Name string
	// Type is the property's JSON type. It is empty if the schema has no type, or a list of types.
	Type string
	// Indirect is true if the path from the root of the schema goes through a
	// keyword other than properties, such as items, oneOf or $defs.
	Indirect bool
}

// Problem is a rule that a mark breaks.
type Problem uint8

// The problems, in the order in which they are checked.
const (
	None Problem = iota
	// BadName means that the name is not an HTTP token.
	BadName
	// BadType means that the type is not exactly string, integer or boolean.
	BadType
	// Indirect means that the property is not reached through properties alone.
	Indirect
	// Duplicate means that an earlier mark has the same name, ignoring letter case.
	Duplicate
)

// Check returns the first rule that m breaks, without comparing it to other marks.
func (m Mark) Check() Problem {
	switch {
	case !IsToken(m.Name):
		return BadName
	case m.Type != "string" && m.Type != "integer" && m.Type != "boolean":
		return BadType
	case m.Indirect:
		return Indirect
	}
	return None
}

// Set holds the marks of one tool. P says where a mark is, in the caller's own terms.
type Set[P any] map[string]P

// Add records a mark and returns the first rule that it breaks. For a
// Duplicate, it also returns the place of the earlier mark.
func (s Set[P]) Add(m Mark, place P) (problem Problem, earlier P) {
	key := strings.ToLower(m.Name)
	earlier, repeated := s[key]
	s[key] = place
	problem = m.Check()
	if problem == None && repeated {
		problem = Duplicate
	}
	return problem, earlier
}
