package declared

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/declared"
)

func TestPagingLinksReachTheModelWithoutTheKey(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		w.Header().Add("Link", `</style.css>; rel="preload"`)
		if r.FormValue("page") == "" {
			w.Header().Add("Link", "<"+r.RequestURI+`&page=2>; rel="next"`)
		}
		fmt.Fprintf(w, `{"next":%s,"via":"%s","team":"warehouse","word":"k1"}`, toJSON(r.RequestURI), url.QueryEscape(r.RequestURI))
	})
	for _, key := range []string{secret, "k1"} {
		opts := declared.Options{LookupEnv: func(name string) (string, bool) {
			return map[string]string{"KEY": key, "TEAM": "warehouse"}[name], true
		}}
		s := serve(t, m.backend(`auth = { type = "api_key", query_params.key = "${KEY}" }`+"\n"+
			`http.default_headers.X-Team = "${TEAM}"`)+httpTool("GET", "/a", `name = "page"`), opts)
		want := reply{
			text:   `{"next":"/v1/a?key=[redacted]","via":"%2Fv1%2Fa%3Fkey%3D[redacted]","team":"warehouse","word":"k1"}`,
			notice: `{"link":"</style.css>; rel=\"preload\", </v1/a?key=[redacted]&page=2>; rel=\"next\""}`,
		}
		if got := s.call(t, "t", `{}`); got != want {
			t.Errorf(" got %+v\nwant %+v", got, want)
		}
		if got := s.call(t, "t", `{"page":"2"}`); got.notice != "" {
			t.Errorf("with no other page, got %+v", got)
		}
	}
}

func TestAKeyInAToolsPathIsHidden(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.FormValue("page") != "" {
			http.Error(w, "wrong key "+r.FormValue("api_key"), http.StatusBadRequest)
			return
		}
		fmt.Fprintf(w, "%s by created_at", r.RequestURI)
	})
	path := "/a?api_key=abcd1234efgh&sort_key=created_at&state=open"
	s := serve(t, m.backend("")+httpTool("GET", path, `name = "page"`), declared.Options{})
	s.want(t, "t", `{}`, "/v1/a?api_key=[redacted]&sort_key=[redacted]&state=open by created_at")
	s.fails(t, "t", `{"page":"2"}`, "wrong key [redacted]")
}

func TestATokenInTheBasePathIsHidden(t *testing.T) {
	const token = "bot1234:AAHdqTcvCH1vGW"
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/moved"):
			http.Redirect(w, r, r.URL.Path+"/", http.StatusMovedPermanently)
		case strings.HasSuffix(r.URL.Path, "/missing"):
			http.Error(w, "no route "+r.URL.Path+" for "+token, http.StatusNotFound)
		default:
			fmt.Fprint(w, r.URL.Path)
		}
	})
	s := serve(t, m.backend("")+httpTool("DELETE", "/{p}", `name = "p"`), declared.Options{BaseURL: m.URL + "/messaging/" + token})
	s.want(t, "t", `{"p":"ok"}`, "/messaging/[redacted]/ok")
	s.fails(t, "t", `{"p":"missing"}`, "no route /messaging/[redacted]/missing for [redacted]")
	s.fails(t, "t", `{"p":"moved"}`, "for /messaging/[redacted]/moved/")
}

func TestARedirectKeepsTheKeyInTheQuery(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, n int) {
		if n < 2 {
			http.Redirect(w, r, []string{"/v1/b?page=2", "/v1/c?" + r.URL.RawQuery}[n], http.StatusFound)
		}
	})
	s := serve(t, m.backend(`auth = { type = "api_key", query_params.key = "k" }`)+httpTool("GET", "/a"), declared.Options{})
	s.want(t, "t", `{}`, `null`)
	m.want(t, "GET /v1/a?key=k", "GET /v1/b?page=2&key=k", "GET /v1/c?page=2&key=k")
}

func TestCharsets(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"text/plain; charset=iso-8859-1", "caf\xe9", "café"},
		{`application/json; charset="ISO-8859-1"`, "[ \"caf\xe9\" ]", `["café"]`},
		{"application/json; charset=iso-8859-1", `["café"]`, `["café"]`},
		{"text/csv; charset=utf-16le", "\xff\xfeh\x00i\x00", "hi"},
		{"text/plain; charset=Shift_JIS", "\x93\xfa", "日"},
		{"image/png; charset=iso-8859-1", "\xff", `{"content_type":"image/png; charset=iso-8859-1","base64":"/w=="}`},
	} {
		m := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
			w.Header().Set("Content-Type", c.contentType)
			fmt.Fprint(w, c.body)
		})
		serve(t, m.backend("")+httpTool("GET", "/a"), declared.Options{}).want(t, "t", `{}`, c.want)
	}
}

func oauthAt(url string) string {
	return `auth = { type = "oauth2_client_credentials", token_url = "` + url + `/token", ` +
		`client_id = "tools", client_secret = "${KEY}" }`
}

func TestTheTokenEndpointsRetryAfterIsObeyed(t *testing.T) {
	t.Parallel()
	const token = "POST /token grant_type=client_credentials"
	newEndpoint := func(wait string) *mock {
		return newMock(t, func(w http.ResponseWriter, r *http.Request, n int) {
			if n == 0 {
				w.Header().Set("Retry-After", wait)
				w.WriteHeader(http.StatusTooManyRequests)
			} else if r.URL.Path == "/token" {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprint(w, `{"access_token":"issued"}`)
			}
		})
	}
	m := newEndpoint("1")
	serve(t, m.backend(oauthAt(m.URL))+httpTool("GET", "/a"), withSecret()).want(t, "t", `{}`, `null`)
	if seen := m.take(); len(seen) != 3 || seen[1].at.Sub(seen[0].at).Seconds() < 1 {
		t.Errorf("the retry did not wait: %v", seen)
	}

	// A wait that is too long fails the call, and the next calls too, without another request.
	m = newEndpoint("600")
	s := serve(t, m.backend(oauthAt(m.URL))+httpTool("GET", "/a"), withSecret())
	s.fails(t, "t", `{}`, "429 Too Many Requests: no reason given (retry after 10m0s)")
	s.fails(t, "t", `{}`, "429 Too Many Requests")
	m.want(t, token)
}

func TestATokenEndpointThatWantsTheSecretInTheForm(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if _, _, inHeader := r.BasicAuth(); inHeader {
			w.WriteHeader(http.StatusBadRequest)
		} else if r.URL.Path == "/token" {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token":"issued","expires_in":1}`)
		}
	})
	s := serve(t, m.backend(oauthAt(m.URL))+httpTool("GET", "/a"), withSecret())
	s.want(t, "t", `{}`, `null`)
	s.want(t, "t", `{}`, `null`)
	const inForm = "POST /token client_id=tools&client_secret=s3cr%26t%2Fvalue&grant_type=client_credentials"
	m.want(t, "POST /token grant_type=client_credentials", inForm, "GET /v1/a", inForm, "GET /v1/a")
}

func TestAnUntrustedCertificateIsTriedOnce(t *testing.T) {
	var connections atomic.Int32
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	untrusted.StartTLS()
	defer untrusted.Close()
	m := &mock{Server: untrusted}
	for _, auth := range []string{"", oauthAt(m.URL)} {
		serve(t, m.backend(auth)+httpTool("GET", "/a"), withSecret()).fails(t, "t", `{}`, "certificate")
		if n := connections.Swap(0); n != 1 {
			t.Errorf("%s: %d tries", auth, n)
		}
	}
}
