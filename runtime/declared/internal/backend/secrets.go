package backend

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
)

// maxQuoted is how much of a text from elsewhere an error holds.
const maxQuoted = 500

// secrets are the texts that no error may hold.
type secrets []string

func (s *secrets) add(secret string) {
	if secret != "" {
		*s = append(*s, secret)
	}
	// A backend may echo a header's credential without its scheme.
	if scheme, token, ok := strings.Cut(secret, " "); ok && isScheme(scheme) {
		s.add(strings.TrimSpace(token))
	}
}

func isScheme(word string) bool {
	switch strings.ToLower(word) {
	case "bearer", "basic", "token", "apikey", "bot":
		return true
	}
	return false
}

// addBasic adds the forms of a user and a password, and returns the one that a header carries.
func (s *secrets) addBasic(user, password string) string {
	encoded := base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
	s.add(encoded)
	s.add(cmp.Or(password, user))
	return encoded
}

func (s *secrets) addFrom(base *url.URL) {
	if base == nil {
		return
	}
	if password, _ := base.User.Password(); base.User != nil {
		s.addBasic(base.User.Username(), password)
	}
	for _, secret := range safeurl.QuerySecrets("?" + base.RawQuery) {
		s.add(secret)
	}
}

// quote returns the start of text, less the secrets and one more. They go
// before the cut, which could leave half of one.
func (s secrets) quote(text, also string) string {
	var b strings.Builder
	for text != "" {
		size := echoed(text, also)
		for _, secret := range s {
			size = max(size, echoed(text, secret)) // one may be the start of another
		}
		switch {
		case b.Len() >= maxQuoted:
			return strings.ToValidUTF8(b.String(), "") + "…"
		case size > 0:
			b.WriteString("[redacted]")
			text = text[size:]
		default:
			b.WriteByte(text[0])
			text = text[1:]
		}
	}
	return b.String()
}

// echoed measures secret at the start of text, or is 0. Encoders differ in
// which characters they escape, so each may be written in any way.
func echoed(text, secret string) int {
	if strings.HasPrefix(text, secret) {
		return len(secret)
	}
	at := 0
	for _, r := range secret {
		size := spelt(text[at:], r)
		if size == 0 {
			return 0
		}
		at += size
	}
	return at
}

// spelt measures r at the start of text, as itself or as a URL, JSON or HTML escapes it.
func spelt(text string, r rune) int {
	first, size := utf8.DecodeRuneInString(text)
	if strings.ContainsRune(`%\&+`, first) {
		itself := string(r)
		for _, escape := range []string{
			"%" + strings.ReplaceAll(fmt.Sprintf("% x", itself), " ", "%"), url.QueryEscape(itself),
			fmt.Sprintf(`\u%04x`, r), `\` + itself,
			fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#x%x;", r), html.EscapeString(itself),
		} {
			if len(text) >= len(escape) && strings.EqualFold(text[:len(escape)], escape) && escape != itself {
				return len(escape)
			}
		}
	}
	if first != r {
		return 0
	}
	return size
}
