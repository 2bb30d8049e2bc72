package runtime

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"sync"
	"time"
)

// signer makes the tokens that clients hold for the server: session ids and
// request state. They can be read, but not forged or put to another use.
type signer struct {
	once sync.Once
	key  []byte
}

const (
	errForged  constantError = "it was not issued for this caller and this request, or by this server"
	errExpired constantError = "it has expired"

	expiryBytes = 8
)

// sign returns a token that holds payload, and is valid only with the same bindings.
func (s *signer) sign(payload []byte, expiry time.Time, bindings ...string) string {
	body := append(binary.BigEndian.AppendUint64(nil, uint64(expiry.UnixMilli())), payload...)
	return base64.RawURLEncoding.EncodeToString(append(body, s.mac(body, bindings)...))
}

func (s *signer) verify(token string, bindings ...string) (payload []byte, expiry time.Time, err error) {
	raw, err := base64.RawURLEncoding.Strict().DecodeString(token)
	end := len(raw) - sha256.Size
	// The decoder skips line breaks, which would give one token many spellings.
	if err != nil || end < expiryBytes || len(token) != base64.RawURLEncoding.EncodedLen(len(raw)) ||
		!hmac.Equal(raw[end:], s.mac(raw[:end], bindings)) {
		return nil, expiry, errForged
	}
	if expiry = time.UnixMilli(int64(binary.BigEndian.Uint64(raw))); time.Now().After(expiry) {
		return nil, expiry, errExpired
	}
	return raw[expiryBytes:end], expiry, nil
}

func (s *signer) mac(body []byte, bindings []string) []byte {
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
