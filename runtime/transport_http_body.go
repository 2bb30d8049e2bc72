package runtime

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/rawjson"
)

const (
	// smallBodyBytes is the most memory that is allocated for a body before it arrives.
	smallBodyBytes = 64 << 10
	// maxUploadFactor times MaxRequestBytes limits the total size of the bodies that are still arriving.
	maxUploadFactor = 16
)

// readBody reads a request's body within the limits on its size and its time.
func readBody(w http.ResponseWriter, req *http.Request, e *endpoint) (rawjson.Value, *ProtocolError) {
	opts := &e.server.opts
	if req.ContentLength > int64(opts.MaxRequestBytes) {
		return nil, requestTooLarge(opts.MaxRequestBytes)
	}
	if !e.hasReadTimeout {
		// A writer that has no deadlines, such as a test's, is served without them.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(opts.StallTimeout))
	}
	body, err := readAll(req, e.server)
	if err == nil {
		if !e.hasReadTimeout {
			_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
		}
		return trimMessage(body), nil
	}
	if refusal, ok := errors.AsType[*ProtocolError](err); ok {
		return nil, refusal
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, refuse(http.StatusRequestTimeout, CodeInvalidRequest, "the request did not arrive within %s", opts.StallTimeout)
	}
	return nil, invalidRequest("the request could not be read: %v", err)
}

func readAll(req *http.Request, s *Server) ([]byte, error) {
	if req.ContentLength > 0 && req.ContentLength <= smallBodyBytes {
		body := make([]byte, req.ContentLength)
		_, err := io.ReadFull(req.Body, body)
		return body, err
	}
	u := upload{body: req.Body, server: s}
	defer func() { s.uploads.Add(-u.received) }()
	return io.ReadAll(&u)
}

// upload counts a large body against its own limit, and against the limit on all bodies.
type upload struct {
	body     io.Reader
	server   *Server
	received int64
}

func (u *upload) Read(p []byte) (int, error) {
	limit := u.server.opts.MaxRequestBytes
	n, err := u.body.Read(p)
	u.received += int64(n)
	all := u.server.uploads.Add(int64(n))
	switch {
	case u.received > int64(limit):
		return n, requestTooLarge(limit)
	case u.received > smallBodyBytes && all/maxUploadFactor > int64(limit):
		return n, busy("bytes of requests being received", limit*maxUploadFactor)
	}
	return n, err
}
