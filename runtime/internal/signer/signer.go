// Package signer makes the tokens that a client holds for the server: session
// ids and request state. A client can read them, but cannot forge them or use
// them for another purpose.
package signer

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"sync"
	"time"
)

// Signer signs and verifies tokens with one key.
type Signer struct {
	once sync.Once
	key  []byte
}

// New returns a signer. If key is empty, a random one is made when it is first needed.
func New(key []byte) *Signer { return &Signer{key: bytes.Clone(key)} }

var (
	errForged  = errors.New("it was not issued for this caller and this request, or by this server")
	errExpired = errors.New("it has expired")
)

const expiryBytes = 8

// Sign returns a token that contains payload. The bindings, such as the caller's
// subject, are not in the token, but Verify must be given the same ones.
func (s *Signer) Sign(payload []byte, expiry time.Time, bindings ...string) string {
	body := append(binary.BigEndian.AppendUint64(nil, uint64(expiry.UnixMilli())), payload...)
	return base64.RawURLEncoding.EncodeToString(append(body, s.mac(body, bindings)...))
}

// Verify returns the payload and the expiry of a token that Sign made.
func (s *Signer) Verify(token string, bindings ...string) (payload []byte, expiry time.Time, err error) {
	raw, err := base64.RawURLEncoding.Strict().DecodeString(token)
	end := len(raw) - sha256.Size
	// The decoder skips line breaks. Comparing lengths keeps one token from being written in several ways.
	if err != nil || end < expiryBytes || len(token) != base64.RawURLEncoding.EncodedLen(len(raw)) ||
		!hmac.Equal(raw[end:], s.mac(raw[:end], bindings)) {
		return nil, expiry, errForged
	}
	expiry = time.UnixMilli(int64(binary.BigEndian.Uint64(raw)))
	if time.Now().After(expiry) {
		return nil, expiry, errExpired
	}
	return raw[expiryBytes:end], expiry, nil
}

func (s *Signer) mac(body []byte, bindings []string) []byte {
	s.once.Do(func() {
		if len(s.key) == 0 {
			s.key = []byte(rand.Text() + rand.Text())
		}
	})
	var prefix []byte
	for _, binding := range bindings {
		prefix = append(binary.AppendUvarint(prefix, uint64(len(binding))), binding...)
	}
	h := hmac.New(sha256.New, s.key)
	h.Write(prefix)
	h.Write(body)
	return h.Sum(nil)
}
