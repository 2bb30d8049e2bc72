package safeurl

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/shared/mcpheader"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// WireName returns a parameter's name in the request.
func WireName(p *spec.Param) string { return cmp.Or(p.WireName, p.Name) }

// PlaceOf returns where a parameter is sent. It decides both how a request is
// built and which strings get the default max_length, so the two cannot disagree.
// The parameters of SQL and script tools count as being in the body.
func PlaceOf(tool *spec.Tool, p *spec.Param) spec.Place {
	if p.In != "" {
		return p.In
	}
	if strings.Contains(tool.Path, "{"+WireName(p)+"}") {
		return spec.InPath
	}
	switch tool.Method {
	case "", "POST", "PUT", "PATCH": //nolint:usestdlibvars // URLs need no net/http.
		return spec.InBody
	}
	return spec.InQuery
}

// PathParam returns the index of the parameter that fills a {placeholder} in the path, or -1.
func PathParam(tool *spec.Tool, placeholder string) int {
	return slices.IndexFunc(tool.Params, func(p spec.Param) bool {
		return WireName(&p) == placeholder && PlaceOf(tool, &p) == spec.InPath
	})
}

// IsPayload reports whether the parameter is a request's whole body, rather than one member of it.
func IsPayload(tool *spec.Tool, p *spec.Param) bool {
	if tool.Method == "" || p.Name != "body" || p.WireName != "" || PlaceOf(tool, p) != spec.InBody {
		return false
	}
	return p.Type.Kind == spec.Object || p.Type.Kind == spec.Array || p.In == spec.InBody && p.Schema != ""
}

// CheckHeader returns an error if a parameter or a script must not set the named header.
func CheckHeader(backend *spec.Backend, tool *spec.Tool, name string) error {
	same := func(other string) bool { return strings.EqualFold(name, other) }
	isSecret := func(header spec.Pair) bool {
		return same(header.Name) && (header.Value.Env != "" || IsSecretName(name))
	}
	switch {
	case !mcpheader.IsToken(name):
		return errors.New("is not a valid name")
	case same("Host"), isTransportHeader(name):
		return errors.New("is set by the HTTP client")
	case same("Authorization"), same("Proxy-Authorization"), IsAuthHeader(&backend.Auth, name),
		slices.ContainsFunc(backend.Headers, isSecret), slices.ContainsFunc(tool.Headers, isSecret):
		return errors.New("holds a credential")
	}
	return nil
}

// isTransportHeader reports whether net/http manages the named header by itself.
func isTransportHeader(name string) bool {
	return slices.Contains([]string{
		"accept-encoding", "connection", "content-length", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade",
	}, strings.ToLower(name))
}

// IsAuthHeader reports whether auth sends its credential in the named header.
func IsAuthHeader(auth *spec.Auth, name string) bool {
	switch auth.Type {
	case "":
		return false
	case spec.APIKey:
		return slices.ContainsFunc(auth.Headers, func(header spec.Pair) bool { return strings.EqualFold(header.Name, name) })
	default:
		return strings.EqualFold(cmp.Or(auth.TargetHeader, "Authorization"), name)
	}
}
