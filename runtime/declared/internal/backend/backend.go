// Package backend is the HTTP client of HTTP and script tools.
package backend

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime/declared"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

type client struct {
	spec.Backend
	http     *http.Client
	bases    map[string]*url.URL // by tool
	maxBytes int
	credentials
}

// Open gives set its backend, unless it has one. It reports every missing
// setting at once.
func Open(config *spec.Config, opts declared.Options, set *run.Set) error {
	if set.Backend != nil {
		return nil
	}
	s := &settings{env: opts.LookupEnv}
	if opts.BaseURL != "" {
		s.override = s.parse("the base URL that was given", opts.BaseURL)
		if s.override == nil {
			return s.err
		}
	}
	c := &client{
		Backend: config.Backend, http: newHTTPClient(opts.HTTPClient, set),
		bases: map[string]*url.URL{}, maxBytes: opts.MaxResponseBytes,
	}
	shared := s.override
	for _, tool := range config.Tools {
		switch {
		case tool.SQL != "":
		case tool.BaseURL != spec.Setting{}:
			c.bases[tool.Name] = s.endpoint(fmt.Sprintf("the base_url of tool %q", tool.Name), tool.BaseURL)
		case shared == nil:
			shared = cmp.Or(s.endpoint("backend.base_url", c.BaseURL), &url.URL{})
			fallthrough
		default:
			c.bases[tool.Name] = shared
		}
	}
	c.credentials = newCredentials(c, s, opts.AllowTokenPassthrough)
	for _, tool := range config.Tools {
		c.secrets.addFromPath(tool.Path)
		if tool.Headers != nil {
			c.toolHeaders[tool.Name] = http.Header{}
			c.addHeaders(s, c.toolHeaders[tool.Name], fmt.Sprintf("tool %q: headers.", tool.Name), tool.Headers)
		}
	}
	set.Backend = c
	return s.err
}

type idleCloser struct{ *http.Client }

func (c idleCloser) Close() error {
	c.CloseIdleConnections()
	return nil
}

func newHTTPClient(given *http.Client, set *run.Set) *http.Client {
	var c http.Client
	if given != nil {
		c = *given
	} else if shared, ok := http.DefaultTransport.(*http.Transport); ok {
		transport := shared.Clone()
		transport.MaxIdleConnsPerHost = transport.MaxIdleConns
		c.Transport = transport
		set.Closers = append(set.Closers, idleCloser{&c})
	}
	c.CheckRedirect = checkRedirect
	return &c
}

// redirectError is a redirect that was not followed.
type redirectError string

func (e redirectError) Error() string { return string(e) }

// checkRedirect keeps a request, and so its credentials and its body, at its origin.
func checkRedirect(next *http.Request, via []*http.Request) error {
	const maxRedirects = 10
	switch {
	case !safeurl.SameOrigin(next.URL, via[0].URL):
		return redirectError(fmt.Sprintf("it redirects to another origin, %s://%s, which is not followed",
			next.URL.Scheme, next.URL.Host))
	case next.Method != via[len(via)-1].Method && !showsOutcome(next.Response.StatusCode, via[len(via)-1].Method):
		// The request would become a GET, whose success would hide that nothing was done.
		return redirectError(fmt.Sprintf("it answered %s for %s, which is not followed with a GET; check the config's path",
			status(next.Response), next.URL.EscapedPath()))
	case len(via) >= maxRedirects:
		return redirectError(fmt.Sprintf("it redirects more than %d times", maxRedirects))
	}
	next.Header.Del("Referer") // which would repeat a key in the query
	return nil
}

// withQueryKeys returns a client that adds the API keys to the query again after a redirect.
func withQueryKeys(client http.Client, keys url.Values) *http.Client {
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if err := checkRedirect(next, via); err != nil {
			return err
		}
		if len(keys) > 0 {
			next.URL.RawQuery = joinQuery(next.URL.RawQuery, nil, keys)
		}
		return nil
	}
	return &client
}

// showsOutcome reports whether a redirect says that a request was carried out,
// rather than that it belongs elsewhere.
func showsOutcome(code int, method string) bool {
	return code == http.StatusSeeOther || code == http.StatusFound && method == http.MethodPost
}

// settings resolves a config's settings, and keeps the errors.
type settings struct {
	env      run.Env
	override *url.URL
	err      error
}

func (s *settings) fail(err error) { s.err = errors.Join(s.err, err) }

func (s *settings) text(key string, setting spec.Setting, optional bool) string {
	text, err := s.env.Resolve(key, setting)
	if !optional {
		s.fail(err)
	}
	return text
}

func (s *settings) parse(key, text string) *url.URL {
	endpoint, err := safeurl.ParseBase(text)
	if err != nil {
		s.fail(fmt.Errorf("%s %w", key, err))
	}
	return endpoint
}

// endpoint resolves a URL, and moves it to the origin of the override.
func (s *settings) endpoint(key string, setting spec.Setting) *url.URL {
	if setting == (spec.Setting{}) {
		s.fail(fmt.Errorf("%s is not set; set it, or give --base-url (Options.BaseURL in Go)", key))
		return nil
	}
	text := s.text(key, setting, false)
	if text == "" {
		return nil
	}
	endpoint := s.parse(key, text)
	if endpoint != nil && s.override != nil {
		endpoint.Scheme, endpoint.Host = s.override.Scheme, s.override.Host
	}
	return endpoint
}
