package clients

import (
	"bytes"
	"io"
	"net/http"
)

// Buffered reads each request's body before a reverse proxy forwards it. net/http
// closes the body when the reply starts. If the proxy is still looking for the
// body's end at that moment, it drops its connection in the middle of the reply.
func Buffered(proxy http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	})
}
