package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/draft"
	"github.com/mcpgen/mcpgen/internal/jsondoc/jsontree"
	"github.com/mcpgen/mcpgen/internal/jsondoc/schemadoc"
	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// credentials are the security schemes of one requirement, as a config can send them.
type credentials struct {
	// schemes are the names of the schemes in the document.
	schemes []string
	// kind is empty if there are only API keys.
	kind spec.AuthType
	// tokenURL and oauthScheme are set for client credentials.
	tokenURL, oauthScheme string
	keys                  []apiKey
}

type apiKey struct{ in, name string }

// requirements returns the operation's security requirements, of which one must be met.
func (o *operation) requirements() []*jsontree.Value {
	return cmp.Or(o.Get("security"), o.doc.root.Get("security")).Items()
}

func (c *credentials) meets(requirement *jsontree.Value) bool {
	lacks := func(scheme string) bool { return !slices.Contains(c.schemes, scheme) }
	return !slices.ContainsFunc(schemadoc.Keys(requirement), lacks)
}

func (c *credentials) admits(o *operation) bool {
	return len(o.requirements()) == 0 || slices.ContainsFunc(o.requirements(), c.meets)
}

// sends reports whether a parameter is one of the API keys.
func (c *credentials) sends(in, name string) bool {
	return slices.ContainsFunc(c.keys, func(k apiKey) bool {
		return k.in == in && (k.name == name || in == inHeader && strings.EqualFold(k.name, name))
	})
}

// refuses reports whether a parameter may not set a header.
func (c *credentials) refuses(header string) bool {
	// OpenAPI says to ignore parameters with these two names.
	ignored := strings.EqualFold(header, "Accept") || strings.EqualFold(header, "Content-Type")
	return ignored || safeurl.CheckHeader(&spec.Backend{}, &spec.Tool{}, header) != nil
}

// checkSecurity returns an error if the config's credentials do not admit the operation.
func (o *operation) checkSecurity() error {
	if o.auth.admits(o) {
		return nil
	}
	requirement := o.requirements()[0]
	if _, err := o.credentialsFor(requirement); err != nil {
		return err
	}
	return o.doc.errorf(requirement,
		"it needs the security scheme %q, and the config uses %q; import it into another config with --only",
		strings.Join(schemadoc.Keys(requirement), " and "), strings.Join(o.auth.schemes, " and "))
}

func (i *importer) credentialsFor(requirement *jsontree.Value) (*credentials, error) {
	c := &credentials{schemes: schemadoc.Keys(requirement)}
	for _, name := range c.schemes {
		declared := i.doc.child(i.doc.root.Get("components").Get("securitySchemes"), name)
		if declared == nil {
			return nil, i.doc.errorf(requirement, "the security scheme %q is not under components.securitySchemes", name)
		}
		scheme, err := i.doc.object(declared, "a security scheme")
		if err != nil {
			return nil, err
		}
		if !i.addScheme(c, name, scheme) {
			return nil, i.doc.errorf(scheme, "a config cannot sign in with the security scheme %q", name)
		}
	}
	if c.kind != "" && slices.ContainsFunc(c.keys, func(k apiKey) bool { return k.in == inQuery }) {
		return nil, i.doc.errorf(requirement, "a config cannot send both an API key in the query and other credentials")
	}
	return c, nil
}

// addScheme reports false if a config cannot use the scheme along with those that c has.
func (i *importer) addScheme(c *credentials, name string, scheme *jsontree.Value) bool {
	kind := scheme.Get("type").Text()
	if kind == "apiKey" {
		key := apiKey{scheme.Get("in").Text(), scheme.Get("name").Text()}
		if key.in == inCookie {
			key = apiKey{inHeader, "Cookie"}
		}
		isNew := !c.sends(key.in, key.name)
		c.keys = append(c.keys, key)
		return isNew && key.name != "" && (key.in == inQuery || key.in == inHeader)
	}
	if c.kind != "" {
		return false
	}
	tokenURL := scheme.Get("flows").Get("clientCredentials").Get("tokenUrl").Text()
	switch httpScheme := strings.ToLower(scheme.Get("scheme").Text()); {
	case kind == "http" && httpScheme == "basic":
		c.kind = spec.Basic
	case kind == "oauth2" && tokenURL != "":
		c.kind, c.tokenURL, c.oauthScheme = spec.ClientCredentials, tokenURL, name
	// The other OAuth flows need a browser, so the user brings a token.
	case kind == "http" && httpScheme == "bearer", kind == "oauth2", kind == "openIdConnect":
		c.kind = spec.Bearer
	}
	return c.kind != ""
}

// chooseCredentials returns the credentials that admit the most operations, since a config has only one set.
func (i *importer) chooseCredentials(operations []*operation) *credentials {
	// Real documents have a handful. The limit keeps the time linear for those that do not.
	const maxCandidates = 50
	best, most := &credentials{}, -1
	tried := map[string]bool{}
	for _, o := range operations {
		for _, requirement := range o.requirements() {
			names := strings.Join(schemadoc.Keys(requirement), "\n")
			if names == "" || tried[names] || len(tried) == maxCandidates {
				continue
			}
			tried[names] = true
			c, err := i.credentialsFor(requirement)
			if err != nil {
				continue // checkSecurity reports it for the operations that have no other way
			}
			if count := c.countAdmitted(operations); count > most {
				best, most = c, count
			}
		}
	}
	return best
}

func (c *credentials) countAdmitted(operations []*operation) (count int) {
	for _, o := range operations {
		if c.admits(o) {
			count++
		}
	}
	return count
}

// addAuth adds [backend.auth], in which every secret is an environment variable.
func (i *importer) addAuth(operations []*operation) {
	c := i.auth
	if len(c.schemes) == 0 {
		return
	}
	auth := i.config.AddSection("backend.auth").
		Comment("The document's security scheme: "+strings.Join(c.schemes, " and ")).
		Text("type", string(cmp.Or(c.kind, spec.APIKey)))
	switch c.kind {
	case spec.Basic:
		auth.Text("username", i.config.Variable("USERNAME")).Text("password", i.config.Variable("PASSWORD"))
	case spec.Bearer:
		auth.Text("token", i.config.Variable("TOKEN"))
	case spec.ClientCredentials:
		tokenURL, ok := i.absolute(c.tokenURL)
		if !ok {
			tokenURL = i.config.Variable("TOKEN_URL")
		}
		auth.Text("token_url", tokenURL).
			Text("client_id", i.config.Variable("CLIENT_ID")).Text("client_secret", i.config.Variable("CLIENT_SECRET")).
			Value("scopes", jsontree.NewStrings(c.scopes(operations)...))
	default:
	}
	if new(credentials).countAdmitted(operations) == len(operations) {
		auth.Value("required", jsontree.NewBool(false))
	}
	places := map[string]*draft.Table{inHeader: {}, inQuery: {}}
	for n, key := range c.keys {
		suffix := "API_KEY"
		if n > 0 {
			suffix += "_" + strconv.Itoa(n+1)
		}
		places[key.in].Text(key.name, i.config.Variable(suffix))
	}
	if c.sends(inHeader, "Cookie") || c.sends(inHeader, "Authorization") {
		auth.Comment("A variable holds the header's whole value, with any prefix such as a scheme or a cookie's name.")
	}
	if c.kind == "" {
		auth.Inline("headers", places[inHeader]).Inline("query_params", places[inQuery])
	} else if len(c.keys) > 0 {
		i.config.AddSection("backend.http").Inline("default_headers", places[inHeader])
	}
}

// scopes returns the OAuth scopes that the operations need.
func (c *credentials) scopes(operations []*operation) []string {
	scopes := map[string]bool{}
	for _, o := range operations {
		if n := slices.IndexFunc(o.requirements(), c.meets); n >= 0 {
			maps.Copy(scopes, schemadoc.SetOf(o.requirements()[n].Get(c.oauthScheme).Strings()))
		}
	}
	return slices.Sorted(maps.Keys(scopes))
}
