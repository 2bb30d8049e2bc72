package jsonscan

import (
	"bytes"
	"errors"
	"strconv"
)

// KeySet holds the keys seen in one object. Sets nest as their objects do.
type KeySet struct {
	base int
	many map[string]struct{}
}

// fewKeys is how many keys are compared one by one before a map is cheaper.
const fewKeys = 16

// NewKeys starts an empty set, which DropKeys ends.
func (s *Scanner) NewKeys() KeySet { return KeySet{base: len(s.keys)} }

// DropKeys ends a set, and every set started after it.
func (s *Scanner) DropKeys(set KeySet) {
	if len(s.keys) > set.base {
		clear(s.keys[set.base:])
		s.keys = s.keys[:set.base]
	}
}

// AddKey adds key to the innermost set, and reports whether it is new.
func (s *Scanner) AddKey(set *KeySet, key []byte) bool {
	for _, seen := range s.keys[set.base:] {
		if bytes.Equal(seen, key) {
			return false
		}
	}
	if len(s.keys)-set.base < fewKeys {
		s.keys = append(s.keys, key)
		return true
	}
	if set.many == nil {
		set.many = map[string]struct{}{}
	}
	before := len(set.many)
	set.many[string(key)] = struct{}{}
	return len(set.many) > before
}

func (s *Scanner) skipUnique() {
	switch s.peek() {
	case '{':
		if !s.Object() {
			return
		}
		set := s.NewKeys()
		for key, ok := s.Key(); ok; key, ok = s.Key() {
			if !s.AddKey(&set, key) {
				quoted := strconv.Quote(string(key[:min(len(key), 64)]))
				s.Stop(errors.New("the key " + quoted + " appears twice in one object"))
			}
			s.skipUnique()
		}
		s.DropKeys(set)
	case '[':
		for ok := s.Array(); ok && s.Item(); {
			s.skipUnique()
		}
	default:
		s.skip()
	}
}
