package format

import (
	"bytes"
	"strings"
)

// isURI follows RFC 3986, except for three forms that a validator refuses: nothing
// between the scheme and the query, an IPvFuture host, and escaped ASCII in a host.
func isURI(text []byte) bool {
	scheme, rest, _ := cut(text, ':')
	rest, fragment, _ := cut(rest, '#')
	path, query, _ := cut(rest, '?')
	if !isScheme(scheme) || len(path) == 0 {
		return false
	}
	if rest, ok := bytes.CutPrefix(path, []byte("//")); ok {
		var authority []byte
		authority, path, _ = cut(rest, '/')
		if !isAuthority(authority) {
			return false
		}
	}
	return isEscaped(path, ":@/") && isEscaped(query, ":@/?") && isEscaped(fragment, ":@/?")
}

func isScheme(text []byte) bool {
	return len(text) > 0 && isLetter(text[0]) &&
		all(text, func(c byte) bool { return isAlnum(c) || c == '+' || c == '-' || c == '.' })
}

func isAuthority(text []byte) bool {
	if user, rest, ok := cut(text, '@'); ok {
		if !isEscaped(user, ":") {
			return false
		}
		text = rest
	}
	if len(text) > 0 && text[0] == '[' {
		address, rest, closed := cut(text[1:], ']')
		stray, port, _ := cut(rest, ':')
		return closed && isIPv6(address) && len(stray) == 0 && all(port, isDigit)
	}
	host, port, _ := cut(text, ':')
	return isEscaped(host, "") && !escapesASCII(host) && all(port, isDigit)
}

// isEscaped reports whether text holds only unreserved characters,
// sub-delimiters, percent escapes and the extra characters.
func isEscaped(text []byte, extra string) bool {
	for i, c := range text {
		switch {
		case isAlnum(c), strings.IndexByte("-._~!$&'()*+,;=", c) >= 0, strings.IndexByte(extra, c) >= 0:
		case c == '%' && i+2 < len(text) && isHex(text[i+1]) && isHex(text[i+2]):
		default:
			return false
		}
	}
	return true
}

// escapesASCII reports whether text, whose escapes are valid, escapes an ASCII character other than the percent sign.
func escapesASCII(text []byte) bool {
	for i, c := range text {
		if c == '%' && text[i+1] < '8' && string(text[i+1:i+3]) != "25" {
			return true
		}
	}
	return false
}
