package rawjson

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

type hash = [sha256.Size]byte

// Digest returns a hash of v that ignores spacing, escapes and the order of keys.
func (v Value) Digest() [sha256.Size]byte {
	var s jsonscan.Scanner
	s.Reset(v, trustedDepth)
	return digest(&s)
}

// digest hashes the scanner's next value.
func digest(s *jsonscan.Scanner) (sum hash) {
	switch s.Kind() {
	case jsonscan.Object:
		var members []hash
		s.Object()
		for key, ok := s.Key(); ok; key, ok = s.Key() {
			members = append(members, hashPair(':', sha256.Sum256(key), digest(s)))
		}
		slices.SortFunc(members, func(a, b hash) int { return bytes.Compare(a[:], b[:]) })
		sum[0] = '{'
		for _, member := range members {
			sum = hashPair('{', sum, member)
		}
	case jsonscan.Array:
		for s.Array(); s.Item(); {
			sum = hashPair('[', sum, digest(s))
		}
	case jsonscan.String:
		sum = hashPair('"', sum, sha256.Sum256(s.Text()))
	default:
		sum = sha256.Sum256(s.Raw())
	}
	return sum
}

// hashPair combines two hashes. The tag keeps, say, an array from hashing like an object.
func hashPair(tag byte, a, b hash) hash {
	both := [1 + 2*sha256.Size]byte{tag}
	copy(both[1:], a[:])
	copy(both[1+sha256.Size:], b[:])
	return sha256.Sum256(both[:])
}
