package backend

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/shared/safeurl"
)

const (
	redacted = "[redacted]"
	// maxQuoted is how many bytes of the backend's text an error repeats.
	maxQuoted = 500
	// minDistinctive is the length from which a secret is unlikely to appear in a reply's data by chance.
	minDistinctive = 8
)

// secrets are the texts to hide from the model. An error loses little if too much
// is hidden, but a successful reply is data, so the two have separate lists.
type secrets struct{ inErrors, inReplies []secret }

// secret is a text to hide where it comes after prefix, which may be empty.
type secret struct{ prefix, text string }

// add adds a credential.
func (s *secrets) add(text string) {
	s.addToErrors(text)
	if len(text) >= minDistinctive {
		s.inReplies = append(s.inReplies, secret{text: text})
	}
	// A backend may echo a header's credential without its scheme.
	if scheme, token, ok := strings.Cut(text, " "); ok && isScheme(scheme) {
		s.add(strings.TrimSpace(token))
	}
}

// addToErrors adds a text that may or may not be a credential.
func (s *secrets) addToErrors(text string) {
	if text != "" && !slices.Contains(s.inErrors, secret{text: text}) {
		s.inErrors = append(s.inErrors, secret{text: text})
	}
}

// addQueryKey adds a credential that is sent in the query. In a link it follows its
// name, so it can be recognized there however short it is.
func (s *secrets) addQueryKey(name, value string) {
	s.add(value)
	if value != "" && len(value) < minDistinctive {
		s.inReplies = append(s.inReplies, secret{name + "=", value})
	}
}

// addFromPath adds the credentials in the query of a tool's path. Such a query is often not
// secret, as with sort_key=created_at, so a reply hides a value only after its name.
func (s *secrets) addFromPath(path string) {
	_, encoded, _ := strings.Cut(path, "?")
	query, _ := url.ParseQuery(encoded) // It returns the pairs that are valid.
	for name, values := range query {
		found := secret{name + "=", values[0]}
		if safeurl.IsSecretName(name) && found.text != "" && !slices.Contains(s.inReplies, found) {
			s.addToErrors(found.text)
			s.inReplies = append(s.inReplies, found)
		}
	}
}

func isScheme(word string) bool {
	return slices.Contains([]string{"bearer", "basic", "token", "apikey", "bot"}, strings.ToLower(word))
}

// addBasic adds a password, and returns the encoded form that a Basic header carries.
func (s *secrets) addBasic(user, password string) string {
	encoded := base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
	s.add(encoded)
	s.add(cmp.Or(password, user))
	return encoded
}

// addFrom adds the credentials in a URL, which may be nil.
func (s *secrets) addFrom(base *url.URL) {
	if base == nil {
		return
	}
	if base.User != nil {
		password, _ := base.User.Password()
		s.addBasic(base.User.Username(), password)
	}
	for name, values := range base.Query() {
		if safeurl.IsSecretName(name) {
			s.addQueryKey(name, values[0])
		}
	}
	// Some APIs take their token as a segment of the path. It cannot be told from an
	// account's ID, so a reply keeps it except where it is part of a path.
	for segment := range strings.SplitSeq(base.Path, "/") {
		isWord := !strings.ContainsFunc(segment, func(r rune) bool { return !unicode.IsLower(r) })
		if len(segment) >= minDistinctive && !isWord {
			s.addToErrors(segment)
		}
		if looksRandom(segment) {
			s.inReplies = append(s.inReplies, secret{"/", segment})
		}
	}
}

// namePart matches a part of a segment that a person chose: a year or a day, a version
// such as v1beta2, or words such as api2 and OrderServiceRW.
var namePart = regexp.MustCompile(`^(\d{1,4}|[vV]\d{1,2}([a-z]{4,}\d?)?|([A-Z]{0,4}[a-z]{3,})+([A-Z]{1,3}|[vV]?\d{1,2})?)$`)

// looksRandom reports whether a path segment is more likely a token than a name such as catalog-service-v2.
func looksRandom(text string) bool {
	const minLength = 12
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	isName := !slices.ContainsFunc(parts, func(part string) bool { return !namePart.MatchString(part) })
	return !isName && len(text) >= minLength && strings.ContainsFunc(text, unicode.IsLetter) &&
		(strings.ContainsFunc(text, unicode.IsDigit) || text != strings.ToLower(text))
}

// with returns the secrets and one more credential.
func (s *secrets) with(token string) *secrets {
	more := &secrets{slices.Clip(s.inErrors), slices.Clip(s.inReplies)}
	more.add(token)
	return more
}

// reply returns a successful reply's text without the secrets.
func (s *secrets) reply(text string) string { return redact(text, s.inReplies) }

// quote returns the start of text for an error. It hides the secrets first, since
// cutting could leave half of one.
func (s *secrets) quote(text string) string {
	text = redact(text, s.inErrors)
	if len(text) > maxQuoted {
		return strings.ToValidUTF8(text[:maxQuoted], "") + "…"
	}
	return text
}

func redact(text string, list []secret) string {
	var patterns []string
	for _, s := range list {
		// Nearly every text ends here, without the cost of a regular expression.
		if strings.Contains(text, longestUnescaped(s.text)) {
			patterns = append(patterns, "("+anyEscaping(s.prefix)+")"+anyEscaping(s.text))
		}
	}
	if patterns == nil {
		return text
	}
	found := regexp.MustCompile(strings.Join(patterns, "|"))
	found.Longest() // one secret may be the start of another
	var prefixes string
	for i := range patterns {
		prefixes += fmt.Sprintf("${%d}", i+1)
	}
	return found.ReplaceAllString(text, prefixes+redacted)
}

func mayBeEscaped(r rune) bool {
	return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// longestUnescaped returns the longest run of ASCII letters and digits, which no encoder changes.
func longestUnescaped(text string) string {
	runs := append(strings.FieldsFunc(text, mayBeEscaped), "")
	return slices.MaxFunc(runs, func(a, b string) int { return len(a) - len(b) })
}

// anyEscaping returns a pattern that matches text as it is, or as a URL, JSON or HTML
// escapes it. Encoders differ in what they escape, so each character may take any form.
func anyEscaping(text string) string {
	var b strings.Builder
	for _, r := range text {
		itself := string(r)
		if !mayBeEscaped(r) {
			b.WriteString(itself)
			continue
		}
		// A URL inside another URL is escaped twice.
		percent := strings.ReplaceAll(fmt.Sprintf(" % x", itself), " ", "%(?:25)?")
		fmt.Fprintf(&b, `(?i:\\?%s|%s|%s|\\u%04x|&#%d;|&#x%x;|%s)`, regexp.QuoteMeta(itself), percent,
			regexp.QuoteMeta(url.QueryEscape(itself)), r, r, r, regexp.QuoteMeta(html.EscapeString(itself)))
	}
	return b.String()
}
