package sqltool

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"
)

// tlsModes maps each ssl-mode to the driver's tls option. It has PostgreSQL's words
// too, since URLs are often written with them. "true" checks the certificate.
var tlsModes = map[string]string{
	"disabled": "false", "disable": "false",
	"preferred": "preferred", "prefer": "preferred", "allow": "preferred",
	"required": "skip-verify", // as in MySQL's own clients
	"require":  "true", "verify_ca": "true", "verify_identity": "true", "verify_full": "true",
}

// mysqlName turns a mysql:// URL into the form that go-sql-driver reads.
func mysqlName(source string) (string, error) {
	u, err := url.Parse(source)
	if err != nil {
		return "", errBadURL()
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return "", errBadURL()
	}
	address := "tcp(" + net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "3306")) + ")"
	if socket := query.Get("socket"); socket != "" {
		address = "unix(" + socket + ")"
	}
	query.Del("socket")
	if err := convertTLSOptions(query); err != nil {
		return "", err
	}
	// An UPDATE counts the rows that it matched, as on the other databases.
	query.Set("clientFoundRows", cmp.Or(query.Get("clientFoundRows"), "true"))
	// The driver splits charset at its commas without decoding it.
	options := strings.ReplaceAll(query.Encode(), "%2C", ",")
	password, _ := u.User.Password()
	return u.User.Username() + ":" + password + "@" + address + cmp.Or(u.EscapedPath(), "/") + "?" + options, nil
}

// convertTLSOptions replaces ssl-mode with the driver's option, and refuses other
// clients' options. The driver would send those to the server in a SET statement.
func convertTLSOptions(query url.Values) error {
	tls := "preferred"
	for _, key := range slices.Sorted(maps.Keys(query)) {
		switch name := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(key)); {
		case name == "sslmode":
			mode := cmp.Or(query.Get(key), "preferred")
			tls = tlsModes[strings.ReplaceAll(strings.ToLower(mode), "-", "_")]
			if tls == "" {
				return fmt.Errorf("the database URL has %s=%s; use disabled, preferred, required or verify_identity", key, mode)
			}
			query.Del(key)
		case strings.HasPrefix(name, "ssl") || strings.HasSuffix(name, "ssl"):
			return fmt.Errorf("the database URL's option %s is not supported; set ssl-mode to disabled, required or "+
				"verify_identity, and add a private CA to the system's (on Linux, name its file in SSL_CERT_FILE); "+
				"a client certificate needs a *sql.DB in declared.Options.DB", key)
		case strings.Contains(key, "-"):
			return fmt.Errorf("the database URL's option %s is neither an option of go-sql-driver/mysql "+
				"nor a server variable; remove it", key)
		}
	}
	query.Set("tls", cmp.Or(query.Get("tls"), tls))
	return nil
}
