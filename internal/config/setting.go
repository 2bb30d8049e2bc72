package config

import (
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/declared/spec"
)

var (
	bracedReference = regexp.MustCompile(`^\$\{(\w+)\}$`)
	// A password in a URL, in a MySQL DSN, or among key=value pairs.
	embeddedPassword = regexp.MustCompile(`(?is)^(?:\w+://[^:]*:.*@|[^:]*:(?:/?[^/].*|/)?@)|(?:password|passwd|pwd)\s*=`)
)

// setting reads a string that may be ${NAME} or env:NAME.
func (t *table) setting(key string) spec.Setting {
	text := t.text(key)
	trimmed := strings.TrimSpace(text)
	if match := bracedReference.FindStringSubmatch(trimmed); match != nil {
		return spec.Setting{Env: match[1]}
	}
	name, prefixed := strings.CutPrefix(trimmed, "env:")
	if name = strings.TrimSpace(name); prefixed && name != "" {
		return spec.Setting{Env: name}
	}
	if prefixed || strings.HasPrefix(trimmed, "${") && strings.HasSuffix(trimmed, "}") {
		t.Errorf(t.posOf(key), "%s is not a whole reference to one variable; write \"${NAME}\" or \"env:NAME\"", t.qualified(key))
		return spec.Setting{}
	}
	if strings.Contains(text, "${") {
		t.Warnf(t.posOf(key), "%s is used as it is written: a variable is read only where \"${NAME}\" is the whole value",
			t.qualified(key))
	}
	return spec.Setting{Text: text}
}

// secret reads a setting that holds a credential.
func (l *loader) secret(t *table, key string) spec.Setting {
	setting := t.setting(key)
	if setting.Text != "" {
		l.noteSecret(t, key)
	}
	return setting
}

// address reads a setting that holds a URL or a path.
func (t *table) address(key string) spec.Setting {
	setting := t.setting(key)
	setting.Text = strings.TrimSpace(setting.Text)
	return setting
}

func (l *loader) noteSecret(t *table, key string) {
	l.LiteralSecrets.Errorf(t.posOf(key),
		"%s holds a secret, which would be copied into generated code; "+
			"put it in an environment variable, and write \"${NAME}\" here",
		t.qualified(key))
}
