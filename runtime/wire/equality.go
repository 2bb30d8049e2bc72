package wire

import (
	"bytes"
	"crypto/sha256"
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
	offsets := make(map[uint64]int, min(v.items(), maxPresized)) // by hash
	s := rescan(v.raw)
	s.Array()
	for i := 0; s.Item(); i++ {
		s.Kind()
		start := s.Offset()
		hash, _ := v.t.hash(&s)
		// Different values may share a hash, so try the following keys until one is free.
		for first, taken := offsets[hash]; taken; first, taken = offsets[hash] {
			if canonical(v.raw[first:]) == canonical(s.Since(start)) {
				return v.repeated(indexAt(v.raw, first), i)
			}
			hash++
		}
		offsets[hash] = start
	}
	return v
}

// maxPresized limits the room made in advance for a list's elements, since the second may already be a repeat.
const maxPresized = 4096

// indexAt returns the index of the array's element that starts at offset.
func indexAt(array []byte, offset int) (index int) {
	for item := range elements(array) {
		if &item[0] == &array[offset] {
			break
		}
		index++
	}
	return index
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
// It also returns how many of the value's bytes are now in the cache, as skipValue does.
func (t *tracker) hash(s *jsonscan.Scanner) (hash uint64, cached int) {
	hashSeed.Do(func() { hashSeed.Seed = maphash.MakeSeed() })
	seed, kind := hashSeed.Seed, s.Kind()
	start, place := s.Offset(), s.Next()
	if known, ok := t.hashes[place]; ok {
		s.Advance(start + known.size)
		return known.hash, known.size
	}
	hash = uint64(kind)
	hashOfPart := func() uint64 {
		part, partCached := t.hash(s)
		cached += partCached
		return part
	}
	switch kind {
	case jsonscan.Array:
		for s.Array(); s.Item(); {
			hash = maphash.Comparable(seed, [2]uint64{hash, hashOfPart()})
		}
	case jsonscan.Object:
		s.Object()
		for key, ok := s.Key(); ok; key, ok = s.Key() {
			hash += maphash.Comparable(seed, [2]uint64{maphash.Bytes(seed, key), hashOfPart()})
		}
	default:
		var buffer [64]byte
		return maphash.Bytes(seed, appendCanonicalScalar(buffer[:0], s)), 0
	}
	if size := s.Offset() - start; size-cached >= minCachedSize {
		if t.hashes == nil {
			t.hashes = map[*byte]hashed{}
		}
		t.hashes[place], cached = hashed{size, hash}, size
	}
	return hash, cached
}

// Distinct is UniqueItems for a decoded list of scalars. It compares Go values,
// since lenient decoding reads both 1 and "1" as 1.
func Distinct[S ~[]E, E comparable](v Value, list *S) Value {
	if v.t == nil || len(*list) < 2 {
		return v
	}
	first := make(map[E]int, min(len(*list), maxPresized))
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

// canonical returns a text that two valid JSON values share only if they are
// equal. It reads the first value in raw.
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
			member := appendCanonical(jsonscan.AppendString(nil, key), s)
			// Otherwise a long member would be copied again for each object around it.
			if len(member) > minCachedSize {
				digest := sha256.Sum256(member)
				member = append([]byte{'#'}, digest[:]...)
			}
			sorted = append(sorted, member)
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
