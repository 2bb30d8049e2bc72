package backend

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// maxWait is the longest pause before a retry. A backend that asks for more gets no retry.
const maxWait = 30 * time.Second

// failure is an attempt that failed. Its text holds no credential, and it wraps
// nothing, since a cause may.
type failure struct {
	text       string
	transient  bool
	staleToken bool
	// unsent marks a request that had no effect, and so may be repeated whatever its method.
	unsent     bool
	retryAfter time.Duration
}

func (f *failure) Error() string { return f.text }

// Do makes a request, and repeats it where that is safe and may help.
func (c *client) Do(ctx context.Context, request run.Request) (run.Result, error) {
	target, err := c.target(request)
	if err != nil {
		return run.Result{}, err
	}
	idempotent := request.Method != http.MethodPost && request.Method != http.MethodPatch
	backoff, renewed := c.RetryBackoff, false
	for retries := c.Retries; ; {
		result, failed := c.attempt(ctx, request, target)
		switch {
		case failed == nil:
			return result, nil
		case ctx.Err() != nil:
			return run.Result{}, context.Cause(ctx)
		case !idempotent && !failed.unsent:
			return run.Result{}, failed
		case failed.staleToken && !renewed:
			renewed = true
			continue
		case !failed.transient || retries == 0 || failed.retryAfter > maxWait:
			return run.Result{}, failed
		}
		backoff = min(backoff, maxWait)
		select {
		case <-time.After(max(backoff/2+rand.N(backoff/2+1), failed.retryAfter)):
			retries, backoff = retries-1, backoff*2
		case <-ctx.Done():
			return run.Result{}, context.Cause(ctx)
		}
	}
}

func (c *client) target(request run.Request) (string, error) {
	target, err := safeurl.Join(c.bases[request.Tool], request.Path)
	if err != nil {
		return "", fmt.Errorf("the path %w", err)
	}
	added := url.Values{}
	maps.Copy(added, request.Query)
	maps.Copy(added, c.query)
	// The fixed query keeps its spelling, but cannot stand in for a key.
	var pairs []string
	for pair := range strings.SplitSeq(target.RawQuery, "&") {
		name, _, _ := strings.Cut(pair, "=")
		if name, _ = url.QueryUnescape(name); pair != "" && !c.query.Has(name) {
			pairs = append(pairs, pair)
		}
	}
	target.RawQuery = strings.TrimSuffix(strings.Join(append(pairs, added.Encode()), "&"), "&")
	return target.String(), nil
}

func (c *client) attempt(ctx context.Context, request run.Request, target string) (run.Result, *failure) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("no whole reply came within %v", c.Timeout))
	defer cancel()
	header := c.header.Clone()
	token, err := c.authorize(ctx, header)
	if err != nil {
		_, transient := errors.AsType[outageError](err)
		return run.Result{}, &failure{text: c.secrets.quote(err.Error(), token), transient: transient, unsent: true}
	}
	response, body, err := c.send(ctx, request, target, header)
	if err != nil {
		_, redirected := errors.AsType[redirectError](err)
		return run.Result{}, &failure{text: c.secrets.quote("the request to the backend failed: "+cause(ctx, err).Error(), token), transient: !redirected}
	}
	code := response.StatusCode
	switch {
	case code/100 == 2 && len(body) > c.maxBytes:
		return run.Result{}, &failure{text: fmt.Sprintf("the backend answered %s, but its reply is over the limit of %d bytes; ask for less", status(response), c.maxBytes)}
	case code/100 == 2:
		return newResult(response.Header.Get("Content-Type"), body), nil
	}
	failed := &failure{
		text:       "the backend answered " + status(response),
		transient:  isTransient(code),
		staleToken: code == http.StatusUnauthorized && c.tokens != nil,
		retryAfter: retryAfter(response.Header.Get("Retry-After")),
	}
	if failed.staleToken {
		c.tokens.forget(token)
		// After a redirect, it is not the request itself that was refused.
		failed.unsent = response.Request.Response == nil
	}
	if failed.retryAfter > 0 {
		failed.text += fmt.Sprintf(" (retry after %v)", failed.retryAfter.Round(time.Second))
	}
	if quoted := c.secrets.quote(string(bytes.TrimSpace(body)), token); quoted != "" {
		failed.text += ": " + quoted
	}
	return run.Result{}, failed
}

func isTransient(code int) bool {
	return code >= 500 && code != http.StatusNotImplemented || code == http.StatusTooManyRequests || code == http.StatusRequestTimeout
}

// send returns the response, with one byte more than the limit if its body is too long.
func (c *client) send(ctx context.Context, request run.Request, target string, header http.Header) (*http.Response, []byte, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, target, bytes.NewReader(request.Body))
	if err != nil {
		return nil, nil, err
	}
	if outgoing.Header = header; request.Body != nil && header.Get("Content-Type") == "" {
		header.Set("Content-Type", "application/json")
	}
	if host := header["Host"]; host != nil {
		outgoing.Host = host[0] // net/http ignores the header
	}
	response, err := c.http.Do(outgoing)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(c.maxBytes)+1))
	return response, body, err
}

// cause leaves out the URL, whose query may hold a key.
func cause(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

func status(response *http.Response) string {
	return strings.TrimSpace(strconv.Itoa(response.StatusCode) + " " + http.StatusText(response.StatusCode))
}

func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return 0
}

func newResult(contentType string, body []byte) run.Result {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	switch {
	case len(bytes.TrimSpace(body)) == 0:
		return run.Result{JSON: []byte("null")}
	case run.IsJSON(body):
		return run.Result{JSON: jsonscan.AppendCompact(nil, body)}
	case utf8.Valid(body):
		return run.Result{Text: string(body)}
	}
	var binary run.Object
	binary.Add("content_type", run.Value{Kind: spec.String, Text: contentType})
	binary.Add("base64", run.Value{Kind: spec.String, Text: base64.StdEncoding.EncodeToString(body)})
	return run.Result{JSON: []byte(binary.JSON())}
}
