package text

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// ToUTF8 drops a byte order mark and decodes UTF-16, which Windows PowerShell
// writes. A file that starts with an ASCII character needs no mark to show it.
func ToUTF8(data []byte) []byte {
	var order unicode.Endianness
	switch {
	case len(data) < 2:
		return data
	case data[0] == 0xFF && data[1] == 0xFE, data[0] != 0 && data[1] == 0:
		order = unicode.LittleEndian
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0 && data[1] != 0:
		order = unicode.BigEndian
	default:
		return bytes.TrimPrefix(data, []byte("\uFEFF"))
	}
	text, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
	if err != nil {
		return data
	}
	return text
}
