package format

import (
	"bytes"
	"net/netip"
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

// isEmail refuses quoted local parts, address literals and one-label domains, as Ajv does.
func isEmail(text []byte) bool {
	local, domain, _ := cut(text, '@')
	return len(text) <= maxEmail && len(local) <= maxLocalPart && dotted(local, isAtom) > 0 && dotted(domain, isLabel) > 1
}

func isAtom(atom []byte) bool {
	return len(atom) > 0 && all(atom, func(c byte) bool {
		return isAlnum(c) || strings.IndexByte("!#$%&'*+/=?^_`{|}~-", c) >= 0
	})
}

func isIPv4(text []byte) bool {
	address, err := netip.ParseAddr(asString(text))
	return err == nil && address.Is4()
}

// isIPv6 refuses a zone, as in fe80::1%eth0, which is not part of JSON Schema's format.
func isIPv6(text []byte) bool {
	address, err := netip.ParseAddr(asString(text))
	return err == nil && address.Is6() && address.Zone() == ""
}
