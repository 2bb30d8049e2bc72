// Package safeurl builds URLs that stay under a base URL, whatever text goes
// into them. It also decides where in a request each parameter is sent, and which
// names hold secrets.
//
// Its errors leave out the subject of the sentence, for the caller to add: "the
// path" + " cannot contain #".
package safeurl

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// ParseBase reads an absolute HTTP URL. The error does not repeat it, since it
// may hold a password.
func ParseBase(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimSpace(text))
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("is not an HTTP URL; write it as https://host/path")
	}
	return base, nil
}

// SameOrigin reports whether two URLs have the same scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}

func port(u *url.URL) string {
	if u.Scheme == "https" {
		return cmp.Or(u.Port(), "443")
	}
	return cmp.Or(u.Port(), "80")
}

// Expand replaces each {name} in a path.
func Expand(path string, value func(name string) (string, error)) (string, error) {
	var b strings.Builder
	for {
		literal, rest, opened := strings.Cut(path, "{")
		name, rest, closed := strings.Cut(rest, "}")
		if opened != closed || opened && name == "" || strings.Contains(literal, "}") || strings.ContainsAny(name, "{/") {
			return "", errors.New("has a brace that is not part of a {name}")
		}
		b.WriteString(literal)
		if !opened {
			return b.String(), nil
		}
		text, err := value(name)
		if err != nil {
			return "", err
		}
		b.WriteString(text)
		path = rest
	}
}

// Segment escapes a value for a path. It refuses one that could change which
// resource is meant, even to a server that decodes it twice.
func Segment(value string, allowSlash bool) (string, error) {
	for _, text := range []string{value, decode(value)} {
		switch {
		case text == "" || text == ".":
			return "", fmt.Errorf("cannot be %q", text)
		case strings.Contains(text, ".."):
			return "", errors.New(`cannot contain ".."`)
		case strings.ContainsFunc(text, unicode.IsControl):
			return "", errors.New("cannot contain a control character")
		case strings.ContainsAny(text, `?#\`):
			return "", errors.New("cannot contain ?, # or a backslash")
		case !allowSlash && strings.Contains(text, "/"):
			return "", errors.New("cannot contain a slash")
		case strings.Contains("/"+text+"/", "//"):
			return "", errors.New("cannot have a slash at either end, or two together")
		}
	}
	return strings.ReplaceAll(url.PathEscape(value), "%2F", "/"), nil
}

// CheckPath checks a path that is to follow a base URL, with its query if it has one.
func CheckPath(target string) error {
	path, _, _ := strings.Cut(target, "?")
	decoded := decode(decode(path))
	switch {
	case strings.Contains(path, "//"):
		return errors.New("cannot contain //; give only what follows the base URL")
	case strings.Contains(target, "#"):
		return errors.New("cannot contain #; write it as %23")
	case strings.ContainsFunc(target+decoded, unicode.IsControl), strings.Contains(decoded, `\`):
		return errors.New("cannot contain a backslash or a control character")
	}
	for segment := range strings.SplitSeq(decoded, "/") {
		// Some servers drop what follows a semicolon before they resolve dots.
		if name, _, _ := strings.Cut(segment, ";"); name == "." || name == ".." {
			return fmt.Errorf("cannot have the segment %q", name)
		}
	}
	return nil
}

// Join puts a path under base, with exactly one slash between them. The queries
// of both are kept.
func Join(base *url.URL, target string) (*url.URL, error) {
	if err := CheckPath(target); err != nil {
		return nil, err
	}
	path, query, _ := strings.Cut(escapeStray(target), "?")
	joined := *base
	joined.RawPath = strings.TrimRight(base.EscapedPath(), "/") + "/" + strings.TrimPrefix(path, "/")
	joined.Path = decode(joined.RawPath)
	joined.RawQuery = strings.Trim(base.RawQuery+"&"+query, "&")
	joined.Fragment = ""
	return &joined, nil
}

// escapeStray escapes the bytes that no URL may hold, and leaves escapes as they are.
func escapeStray(s string) string {
	var b strings.Builder
	for i := range len(s) {
		if c := s[i]; c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 || c == '%' && !isEscape(s[i:]) {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

func isEscape(s string) bool {
	const hex = "0123456789abcdefABCDEF"
	return len(s) >= 3 && strings.IndexByte(hex, s[1]) >= 0 && strings.IndexByte(hex, s[2]) >= 0
}

// decode decodes the valid percent escapes, and leaves any other % as it is.
func decode(s string) string {
	decoded, _ := url.PathUnescape(escapeStray(s)) // no broken escape is left
	return decoded
}
