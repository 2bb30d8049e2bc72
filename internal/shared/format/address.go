package format

import (
	"bytes"
	"strings"
)

// The limits of RFC 1035 and RFC 5321, in bytes.
const (
	maxHostname  = 253
	maxLabel     = 63
	maxEmail     = 254
	maxLocalPart = 64
)

func isHostname(text []byte) bool {
	text = bytes.TrimSuffix(text, []byte("."))
	return len(text) <= maxHostname && dotted(text, isLabel) > 0
}

func isLabel(label []byte) bool {
	return len(label) > 0 && len(label) <= maxLabel && label[0] != '-' && label[len(label)-1] != '-' &&
		all(label, func(c byte) bool { return isAlnum(c) || c == '-' })
}

// isEmail leaves out quoted local parts, address literals and one-label domains, as Ajv does.
func isEmail(text []byte) bool {
	local, domain, _ := cut(text, '@')
	return len(text) <= maxEmail && len(local) <= maxLocalPart && dotted(local, isAtom) > 0 && dotted(domain, isLabel) > 1
}

func isAtom(atom []byte) bool {
	return len(atom) > 0 && all(atom, func(c byte) bool {
		return isAlnum(c) || strings.IndexByte("!#$%&'*+/=?^_`{|}~-", c) >= 0
	})
}

func isIPv4(text []byte) bool { return dotted(text, isOctet) == 4 }

func isOctet(text []byte) bool {
	return len(text) > 0 && len(text) <= 3 && all(text, isDigit) && (text[0] != '0' || len(text) == 1) && decimal(text) <= 255
}

func isIPv6(text []byte) bool {
	const groups = 8
	head, tail, elided := bytes.Cut(text, []byte("::"))
	if !elided {
		n, ok := countGroups(text)
		return ok && n == groups
	}
	before, headOK := countGroups(head)
	after, tailOK := countGroups(tail)
	return headOK && tailOK && before+after < groups && bytes.IndexByte(head, '.') < 0
}

// countGroups counts the 16-bit groups in a list that may end with an IPv4 address.
func countGroups(text []byte) (n int, ok bool) {
	for more := len(text) > 0; more; n++ {
		var group []byte
		group, text, more = cut(text, ':')
		if len(group) == 0 || len(group) > 4 || !all(group, isHex) {
			return n + 2, !more && isIPv4(group)
		}
	}
	return n, true
}
