package safeurl

import (
	"strings"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// Place is where a parameter's value travels.
type Place uint8

// The places. SQL bindings and a script's arguments count as the body.
const (
	InBody Place = iota
	InPath
	InQuery
)

// PlaceOf says where a parameter travels. Requests are built by it and strings
// are capped by it, so that the two cannot disagree.
func PlaceOf(tool *spec.Tool, param string) Place {
	if strings.Contains(tool.Path, "{"+param+"}") {
		return InPath
	}
	switch tool.Method {
	case "", "POST", "PUT", "PATCH": //nolint:usestdlibvars // URLs need no net/http.
		return InBody
	}
	return InQuery
}

// IsPayload reports whether the parameter is a request's whole body, in place
// of one member of it.
func IsPayload(tool *spec.Tool, p *spec.Param) bool {
	return tool.Method != "" && p.Name == "body" && PlaceOf(tool, p.Name) == InBody &&
		(p.Type.Kind == spec.Object || p.Type.Kind == spec.Array)
}
