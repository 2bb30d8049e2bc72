package wire

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonscan"
)

// UniqueItems checks that no two elements of an array are the same JSON.
func (v Value) UniqueItems() Value {
	if v.kind() != jsonscan.Array || v.items() < 2 {
		return v
	}
	type seen struct {
		index int
		raw   []byte
	}
	byHash := make(map[uint64]seen, v.items())
	s := rescan(v.raw)
	s.Array()
	for i := 0; s.Item(); i++ {
		s.Kind()
		start := s.Offset()
		hash := v.t.hash(&s)
		// Different values may share a hash, so try the following keys until one is free.
		for first, taken := byHash[hash]; taken; first, taken = byHash[hash] {
			if canonical(first.raw) == canonical(s.Since(start)) {
				return v.repeated(first.index, i)
			}
			hash++
		}
		byHash[hash] = seen{i, s.Since(start)}
	}
	return v
}

func (v Value) repeated(first, second int) Value {
	pair := strconv.Itoa(first) + " and " + strconv.Itoa(second)
	return v.t.fail("expected unique items, but items " + pair + " are equal")
}

// hashSeed is random, so that a caller cannot choose values that collide.
var hashSeed struct {
	sync.Once
	maphash.Seed
}

type hashed struct {
	size int
	hash uint64
}

// hash reads a value, and returns a hash that is the same for equal values. It caches
// the hashes of large values. Otherwise nested sets would be read again at each level.
func (t *tracker) hash(s *jsonscan.Scanner) uint64 {
	hashSeed.Do(func() { hashSeed.Seed = maphash.MakeSeed() })
	seed, kind := hashSeed.Seed, s.Kind()
	start, place := s.Offset(), s.Next()
	if known, ok := t.hashes[place]; ok {
		s.Advance(start + known.size)
		return known.hash
	}
	hash := uint64(kind)
	switch kind {
	case jsonscan.Array:
		for s.Array(); s.Item(); {
			hash = maphash.Comparable(seed, [2]uint64{hash, t.hash(s)})
		}
	case jsonscan.Object:
		s.Object()
		for key, ok := s.Key(); ok; key, ok = s.Key() {
			hash += maphash.Comparable(seed, [2]uint64{maphash.Bytes(seed, key), t.hash(s)})
		}
	default:
		var buffer [64]byte
		return maphash.Bytes(seed, appendCanonicalScalar(buffer[:0], s))
	}
	if size := s.Offset() - start; size >= minCachedSize {
		if t.hashes == nil {
			t.hashes = map[*byte]hashed{}
		}
		t.hashes[place] = hashed{size, hash}
	}
	return hash
}

// Distinct is UniqueItems for a decoded list of scalars. It compares Go values,
// since lenient decoding reads both 1 and "1" as 1.
func Distinct[S ~[]E, E comparable](v Value, list *S) Value {
	if v.t == nil || len(*list) < 2 {
		return v
	}
	first := make(map[E]int, len(*list))
	for i, item := range *list {
		if j, seen := first[item]; seen {
			return v.repeated(j, i)
		}
		first[item] = i
	}
	return v
}

// DistinctPointees is Distinct for a decoded list of pointers to scalars, none of which is nil.
func DistinctPointees[S ~[]P, P ~*E, E comparable](v Value, list *S) Value {
	if v.t == nil {
		return v
	}
	items := make([]E, len(*list))
	for i, item := range *list {
		items[i] = *item
	}
	return Distinct(v, &items)
}

// Enum checks that the value equals one of the given JSON texts.
func (v Value) Enum(values ...string) Value {
	if v.t == nil || slices.ContainsFunc(values, func(value string) bool { return value == string(v.raw) }) {
		return v
	}
	form := canonical(v.raw)
	if slices.ContainsFunc(values, func(value string) bool { return canonical([]byte(value)) == form }) {
		return v
	}
	return v.t.expected("one of "+strings.Join(values, ", "), v.raw)
}

// canonical returns a text that two valid JSON values share only if they are equal.
func canonical(raw []byte) string {
	s := rescan(raw)
	return string(appendCanonical(nil, &s))
}

func appendCanonical(out []byte, s *jsonscan.Scanner) []byte {
	switch s.Kind() {
	case jsonscan.Array:
		out = append(out, '[')
		for s.Array(); s.Item(); {
			out = append(appendCanonical(out, s), ',')
		}
		return append(out, ']')
	case jsonscan.Object:
		var sorted [][]byte
		s.Object()
		for key, ok := s.Key(); ok; key, ok = s.Key() {
			sorted = append(sorted, appendCanonical(jsonscan.AppendString(nil, key), s))
		}
		slices.SortFunc(sorted, bytes.Compare)
		out = append(out, '{')
		for _, member := range sorted {
			out = append(append(out, member...), ',')
		}
		return append(out, '}')
	default:
		return appendCanonicalScalar(out, s)
	}
}

func appendCanonicalScalar(out []byte, s *jsonscan.Scanner) []byte {
	switch s.Kind() {
	case jsonscan.String:
		return jsonscan.AppendString(out, s.Text())
	case jsonscan.Number:
		return parseDecimal(s.Raw()).appendCanonical(out)
	default:
		return append(out, s.Raw()...)
	}
}
