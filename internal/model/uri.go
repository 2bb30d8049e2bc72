package model

import "regexp"

var uriScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)

// HasScheme reports whether a URI, or a template of one, starts with a scheme.
func HasScheme(uri string) bool { return uriScheme.MatchString(uri) }
