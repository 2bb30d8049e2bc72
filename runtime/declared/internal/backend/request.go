package backend

import (
	"bytes"
	"context"
	"crypto/tls"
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

	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
	"github.com/mcpgen/mcpgen/runtime/declared/internal/run"
	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

// maxWait is the longest pause before a retry. A backend that asks for more gets no retry.
const maxWait = 30 * time.Second

// failure is an attempt that failed. Its text holds no credential, and it wraps
// no other error, since that could hold one.
type failure struct {
	text       string
	transient  bool
	staleToken bool
	// unsent is true if the request had no effect, so that it may be repeated whatever its method.
	unsent     bool
	retryAfter time.Duration
}

func (f *failure) Error() string { return f.text }

// waitNote returns the words that tell the caller when to try again, if that is known.
func (f *failure) waitNote() string {
	if f.retryAfter <= 0 {
		return ""
	}
	return fmt.Sprintf(" (retry after %v)", f.retryAfter.Round(time.Second))
}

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
	target.RawQuery = joinQuery(target.RawQuery, request.Query, c.query)
	return target.String(), nil
}

// joinQuery adds arguments and API keys to a query that is already encoded. The
// keys replace any pairs of the same name. The other fixed pairs stay as they are written.
func joinQuery(fixed string, arguments, keys url.Values) string {
	added := url.Values{}
	maps.Copy(added, arguments)
	maps.Copy(added, keys)
	var pairs []string
	for pair := range strings.SplitSeq(fixed, "&") {
		escaped, _, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(escaped)
		if pair != "" && !keys.Has(name) {
			pairs = append(pairs, pair)
		}
	}
	return strings.TrimSuffix(strings.Join(append(pairs, added.Encode()), "&"), "&")
}

// headerOf returns a request's headers. The more specific source wins.
func (c *client) headerOf(request run.Request) http.Header {
	header := c.header.Clone()
	switch {
	case request.Body == nil:
	case request.Encoding == spec.FormBody:
		header.Set("Content-Type", "application/x-www-form-urlencoded")
	case request.Encoding == spec.JSONBody || header.Get("Content-Type") == "":
		header.Set("Content-Type", "application/json")
	}
	maps.Copy(header, c.toolHeaders[request.Tool])
	for name, value := range request.Header {
		header.Set(name, value)
	}
	// The transport decompresses a reply only if it chose the encoding itself.
	header.Del("Accept-Encoding")
	return header
}

func (c *client) attempt(ctx context.Context, request run.Request, target string) (run.Result, *failure) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("no whole reply came within %v", c.Timeout))
	defer cancel()
	header := c.headerOf(request)
	token, failed := c.authorize(ctx, header)
	hidden := c.secrets.with(token)
	if failed != nil {
		failed.text, failed.unsent = hidden.quote(failed.text)+failed.waitNote(), true
		return run.Result{}, failed
	}
	response, body, err := c.send(ctx, request, target, header)
	if err != nil {
		text := hidden.quote("the request to the backend failed: " + cause(ctx, err).Error())
		return run.Result{}, &failure{text: text, transient: mayPass(err)}
	}
	code := response.StatusCode
	switch {
	case code/100 == 2 && len(body) > c.maxBytes:
		const format = "the backend answered %s, but its reply is over the limit of %d bytes; ask for less"
		return run.Result{}, &failure{text: fmt.Sprintf(format, status(response), c.maxBytes)}
	case code/100 == 2:
		return newResult(response.Header, body, hidden), nil
	}
	failed = &failure{
		transient:  isTransient(code),
		staleToken: code == http.StatusUnauthorized && c.tokens != nil,
		retryAfter: retryAfter(response.Header.Get("Retry-After")),
	}
	if failed.staleToken {
		c.tokens.forget(token)
		// After a redirect, the first request may have taken effect.
		failed.unsent = response.Request.Response == nil
	}
	failed.text = "the backend answered " + status(response) + failed.waitNote()
	if quoted := hidden.quote(strings.TrimSpace(textOf(response.Header, body))); quoted != "" {
		failed.text += ": " + quoted
	}
	return run.Result{}, failed
}

// mayPass reports whether a request that got no reply could succeed if it were repeated.
func mayPass(err error) bool {
	_, redirected := errors.AsType[redirectError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return !redirected && !untrusted && !errors.Is(err, http.ErrSchemeMismatch)
}

func isTransient(code int) bool {
	return code >= 500 && code != http.StatusNotImplemented || code == http.StatusTooManyRequests ||
		code == http.StatusRequestTimeout
}

// send returns the response, with one byte more than the limit if its body is too long.
func (c *client) send(
	ctx context.Context, request run.Request, target string, header http.Header,
) (*http.Response, []byte, error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, target, bytes.NewReader(request.Body))
	if err != nil {
		return nil, nil, err
	}
	outgoing.Header = header
	if host := header["Host"]; host != nil {
		outgoing.Host = host[0] // net/http ignores the header
	}
	response, err := withQueryKeys(*c.http, c.query).Do(outgoing)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(c.maxBytes)+1))
	return response, body, err
}

// cause returns why a request failed, without the URL, whose query may hold a key.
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
