package model

import "regexp"

var toolName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)

// ValidToolName reports whether a name is of the form that MCP asks for.
func ValidToolName(name string) bool { return toolName.MatchString(name) }
