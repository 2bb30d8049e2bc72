package openapi

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
)

// server returns the first entry of the servers list that applies to the operation, or nil.
func (o *operation) server() *jsontree.Value {
	for _, owner := range []*jsontree.Value{o.Value, o.item, o.doc.root} {
		if servers := owner.Get("servers").Items(); len(servers) > 0 {
			return servers[0]
		}
	}
	return nil
}

// serverURL returns a server's URL, with the default of each variable filled in.
func serverURL(server *jsontree.Value) string {
	template := strings.TrimSpace(server.Get("url").Text())
	expanded, _ := safeurl.Expand(template, func(name string) (string, error) { // empty if a brace is stray
		return cmp.Or(scalarText(server.Get("variables").Get(name).Get("default")), "{"+name+"}"), nil
	})
	return strings.TrimSuffix(cmp.Or(expanded, template), "/")
}

// addBackend adds [backend], with the server that most of the operations use.
func (i *importer) addBackend(operations []*operation) {
	counts := map[string]int{}
	server := operations[0].server()
	for _, o := range operations {
		address := serverURL(o.server())
		counts[address]++
		if counts[address] > counts[serverURL(server)] {
			server = o.server()
		}
	}
	i.baseURL = serverURL(server)
	backend := i.config.AddSection("backend")
	if address, ok := i.absolute(i.baseURL); ok {
		backend.Text("base_url", address)
		return
	}
	variable := i.config.Variable("BASE_URL")
	advice := "the document has no complete URL; set " + variable + " or --base-url to the API's address"
	if strings.HasPrefix(i.baseURL, "/") {
		advice += ", ending in " + i.baseURL
	}
	backend.Comment(advice).Text("base_url", variable)
	i.config.Warnf(cmp.Or(i.doc.positions[server], i.doc.positions[i.doc.root]), "%s", advice)
}

// absolute resolves an address against the backend's URL. It reports false
// unless the result is an HTTP URL that is complete and holds no secret.
func (i *importer) absolute(address string) (string, bool) {
	parsed, err := url.Parse(address)
	if err != nil || strings.ContainsAny(address, "{}") {
		return "", false
	}
	if base, err := safeurl.ParseBase(i.baseURL); err == nil {
		parsed = base.ResolveReference(parsed)
	}
	address = parsed.String()
	_, err = safeurl.ParseBase(address)
	return address, err == nil && parsed.User == nil && safeurl.QuerySecrets(address) == nil
}

// ownBaseURL returns the operation's base URL if it differs from the backend's.
func (o *operation) ownBaseURL() (string, error) {
	server := o.server()
	if serverURL(server) == o.baseURL {
		return "", nil
	}
	address, ok := o.absolute(cmp.Or(serverURL(server), "/"))
	if !ok {
		return "", o.doc.errorf(cmp.Or(server, o.Value),
			"it has a server of its own with no complete URL; import it into another config with --only")
	}
	return address, nil
}
