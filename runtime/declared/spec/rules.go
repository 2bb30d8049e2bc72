package spec

import "strings"

// Place is where a parameter's value travels.
type Place uint8

// The places. SQL bindings and a script's arguments count as the body.
const (
	InBody Place = iota
	InPath
	InQuery
)

// Place says where a parameter travels. Requests are built by it and strings
// are capped by it, so that the two cannot disagree.
func (t *Tool) Place(param string) Place {
	if strings.Contains(t.Path, "{"+param+"}") {
		return InPath
	}
	switch t.Method {
	case "", "POST", "PUT", "PATCH": //nolint:usestdlibvars // Plain data does not import net/http.
		return InBody
	}
	return InQuery
}

// IsPayload reports whether the parameter is a request's whole body, in place
// of one member of it.
func (t *Tool) IsPayload(p *Param) bool {
	return t.Method != "" && p.Name == "body" && t.Place(p.Name) == InBody &&
		(p.Type.Kind == Object || p.Type.Kind == Array)
}

// IsSecretName reports whether a header or a query parameter of that name is
// taken to hold a credential.
func IsSecretName(name string) bool {
	name = strings.ToLower(name)
	for _, word := range []string{"authorization", "cookie", "token", "secret", "password"} {
		if strings.Contains(name, word) {
			return true
		}
	}
	return strings.HasSuffix(name, "key")
}
