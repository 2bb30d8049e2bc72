package safeurl

import (
	"slices"
	"strings"
)

// IsSecretName reports whether a header or a query parameter of that name is
// taken to hold a credential.
func IsSecretName(name string) bool {
	name = strings.ToLower(name)
	contains := func(word string) bool { return strings.Contains(name, word) }
	return strings.HasSuffix(name, "key") || strings.HasSuffix(name, "auth") ||
		slices.ContainsFunc([]string{"authorization", "cookie", "credential", "password", "secret", "signature", "token"}, contains)
}

// QuerySecrets returns the credentials in the query of a URL or a path, which
// need not be valid.
func QuerySecrets(target string) (secrets []string) {
	_, query, _ := strings.Cut(target, "?")
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); value != "" && IsSecretName(decode(name)) {
			secrets = append(secrets, decode(value))
		}
	}
	return secrets
}
