package declared

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/declared"
)

const secret = "s3cr&t/value"

func withSecret() declared.Options {
	return declared.Options{LookupEnv: func(name string) (string, bool) {
		if name == "KEY" {
			return secret + "\n", true
		}
		return "", false
	}}
}

func TestCredentialsAreSentAndNeverShown(t *testing.T) {
	for _, c := range []struct{ auth, target, header, value string }{
		{`type = "none"`, "/v1/a?key=given", "Authorization", ""},
		{`type = "api_key", query_params = { key = "${KEY}" }`, "/v1/a?key=s3cr%26t%2Fvalue", "Authorization", ""},
		{`type = "API_KEY", headers = { X-Key = "env:KEY" }`, "/v1/a?key=given", "X-Key", secret},
		{`type = "bearer", token = "${KEY}"`, "/v1/a?key=given", "Authorization", "Bearer " + secret},
		{`type = "bearer", token = "` + secret + `"`, "/v1/a?key=given", "Authorization", "Bearer " + secret},
		{`type = "bearer", token = "${UNSET}", required = false`, "/v1/a?key=given", "Authorization", ""},
		{`type = "basic", username = "reader", password = "${KEY}"`, "/v1/a?key=given", "Authorization",
			"Basic cmVhZGVyOnMzY3ImdC92YWx1ZQ=="},
	} {
		m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			http.Error(w, fmt.Sprint(r.RequestURI, r.Header), http.StatusForbidden)
		})
		s := serve(t, m.backend("auth = {"+c.auth+"}\nhttp.user_agent = 'agent/1'\nhttp.default_headers.X-Team = 'store'")+
			httpTool("GET", "/a", `name = "key"`), withSecret())
		echoed := s.call(t, "t", `{"key":"given"}`)
		got := m.take()[0]
		if got.line != "GET "+c.target || got.header.Get(c.header) != c.value ||
			got.header.Get("User-Agent") != "agent/1" || got.header.Get("X-Team") != "store" {
			t.Errorf("%s: the backend got %v", c.auth, got)
		}
		m.Close()
		for _, r := range []reply{echoed, s.call(t, "t", `{}`)} {
			if !r.failed || strings.Contains(r.text, "s3cr") || strings.Contains(r.text, "cmVhZGVy") {
				t.Errorf("%s: got %+v", c.auth, r)
			}
		}
	}
}

func TestMissingSecretsAreAllNamed(t *testing.T) {
	config := newMock(t, nil).backend(`auth = { type = "basic", username = "${API_USER}", password = "env:API_PASSWORD" }`) +
		httpTool("GET", "/a")
	_, err := open(t, t.TempDir(), config, withSecret())
	if err == nil || !strings.Contains(err.Error(), "API_USER") || !strings.Contains(err.Error(), "API_PASSWORD") {
		t.Errorf("got %v", err)
	}
}

func TestRedirectsStayAtTheOrigin(t *testing.T) {
	other := newMock(t, nil)
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		switch r.URL.Path {
		case "/v1/away":
			http.Redirect(w, r, other.URL+r.RequestURI, http.StatusTemporaryRedirect)
		case "/v1/old":
			http.Redirect(w, r, "/v1/moved", http.StatusMovedPermanently)
		case "/v1/near":
			http.Redirect(w, r, "/v1/moved", http.StatusFound)
		default:
			fmt.Fprint(w, r.Header.Get("X-Key") == secret)
		}
	})
	opts := withSecret()
	opts.HTTPClient = m.Client()
	s := serve(t, m.backend(`auth = { type = "api_key", headers.X-Key = "${KEY}", query_params.key = "${KEY}" }`)+
		httpTool("GET", "/{p}", `name = "p"`), opts)
	s.fails(t, "t", `{"p":"away"}`, "another origin, "+other.URL+", which")
	other.want(t)
	s.want(t, "t", `{"p":"near"}`, "true")
	s.want(t, "t", `{"p":"old"}`, "true")
	serve(t, m.backend("")+httpTool("DELETE", "/old"), opts).fails(t, "t", `{}`, "301 Moved Permanently for /v1/moved")
	serve(t, m.backend("")+httpTool("PUT", "/near"), opts).fails(t, "t", `{}`, "302 Found for /v1/moved")
	serve(t, m.backend("")+httpTool("POST", "/near"), opts).want(t, "t", `{}`, "false")
}

func TestClientCredentials(t *testing.T) {
	var issued, lifetime, revoked atomic.Int32
	unused := newMock(t, nil)
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.URL.Path != "/oauth/token" {
			if r.Header.Get("Authorization") == fmt.Sprint("Bearer token-", revoked.Load()) {
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprint(w, strings.ToUpper(r.Header.Get("Authorization"))) // in capitals, so that it is not redacted
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if _, password, _ := r.BasicAuth(); password != "s3cr%26t%2Fvalue" || lifetime.Load() < 0 {
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"error":"invalid_client","error_description":%q}`, password)
			return
		}
		fmt.Fprintf(w, `{"access_token":"token-%d","expires_in":%d}`, issued.Add(1), lifetime.Load())
	})
	opts := withSecret()
	opts.BaseURL = m.URL
	s := serve(t, unused.backend(`auth = { type = "o_auth2_client_credentials", token_url = "`+unused.URL+`/oauth/token", `+
		`client_id = "tools", client_secret = "${KEY}", scopes = ["read", "write"] }`)+
		httpTool("POST", "/a")+tool("script", `script = "return api.get('/b')"`), opts)

	lifetime.Store(1) // within the margin by which a token counts as expired
	s.want(t, "t", `{}`, "BEARER TOKEN-1")
	m.want(t, "POST /oauth/token grant_type=client_credentials&scope=read+write", "POST /a")
	lifetime.Store(3600)
	s.want(t, "t", `{}`, "BEARER TOKEN-2")
	s.want(t, "script", `{}`, `"BEARER TOKEN-2"`)
	revoked.Store(2)
	s.want(t, "t", `{}`, "BEARER TOKEN-3")
	revoked.Store(3)
	lifetime.Store(-1)
	if r := s.call(t, "t", `{}`); r.text != "cannot get an OAuth token: the token endpoint answered 401 Unauthorized: invalid_client" {
		t.Errorf("got %+v", r)
	}
	unused.want(t)
}

func TestEscapedSecretsAreNotShown(t *testing.T) {
	for _, echo := range []string{`s3cr\u0026t/value`, `s3cr&t\/value`, `s3cr&amp;t&#x2F;value`, `s3cr%26t%2fvalue`,
		`s3cr%26t/value`} {
		m := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
			http.Error(w, "bad key "+echo+".", http.StatusForbidden)
		})
		serve(t, m.backend(`auth = { type = "api_key", headers.Authorization = "Token `+secret+`" }`)+httpTool("GET", "/a"),
			declared.Options{}).
			fails(t, "t", `{}`, "bad key [redacted].")
	}
}

func TestAPostIsRepeatedOnlyIfItHadNoEffect(t *testing.T) {
	const token = "POST /token grant_type=client_credentials"
	var outages atomic.Int32
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		switch {
		case r.URL.Path == "/v1/orders":
			http.Redirect(w, r, "/v1/receipt", http.StatusSeeOther)
		case r.URL.Path != "/token":
			w.WriteHeader(http.StatusUnauthorized)
		case outages.Add(-1) >= 0:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token":"issued"}`)
		}
	})
	s := serve(t, m.backend(`auth = { type = "oauth2_client_credentials", token_url = "`+m.URL+`/token", `+
		`client_id = "tools", client_secret = "${KEY}" }`)+
		httpTool("POST", "/orders"), withSecret())
	s.fails(t, "t", `{}`, "401 Unauthorized")
	m.want(t, token, "POST /v1/orders", "GET /v1/receipt")
	outages.Store(1)
	s.fails(t, "t", `{}`, "401 Unauthorized")
	m.want(t, token, token, "POST /v1/orders", "GET /v1/receipt")
}
