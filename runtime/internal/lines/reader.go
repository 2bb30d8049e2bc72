// Package lines reads and writes newline-delimited messages, as the stdio transport has them.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

const (
	readBufferBytes = 64 << 10
	// tailBytes is enough for the longest request id and what surrounds it.
	tailBytes = 2 << 10
)

// Line is one line of input.
type Line struct {
	// If TooLong is set, Text is only the start of the line and Tail is its end.
	Text, Tail []byte
	TooLong    bool
}

// Reader reads lines, and discards the middle of any that is too long.
type Reader struct {
	r     *bufio.Reader
	limit int
}

// NewReader returns a reader of lines of up to limit bytes, not counting the line break.
func NewReader(r io.Reader, limit int) *Reader {
	return &Reader{bufio.NewReaderSize(r, readBufferBytes), limit}
}

// Next returns the next line in newly allocated memory, which the caller may
// keep. The last line does not need a line break.
func (r *Reader) Next() (Line, error) {
	var line Line
	for {
		chunk, err := r.r.ReadSlice('\n')
		line.add(chunk, r.limit)
		switch {
		case err == nil, errors.Is(err, io.EOF) && len(line.Text) > 0:
			return line, nil
		case errors.Is(err, bufio.ErrBufferFull):
		default:
			return Line{}, err
		}
	}
}

func (l *Line) add(chunk []byte, limit int) {
	if l.TooLong {
		l.Tail = append(tail(l.Tail), tail(chunk)...)
		return
	}
	l.Text = append(l.Text, chunk...)
	if len(l.Text) > limit && len(trimLineBreak(l.Text)) > limit {
		l.Tail = bytes.Clone(tail(l.Text))
		l.Text, l.TooLong = bytes.Clone(l.Text[:min(limit, readBufferBytes)]), true
	}
}

func tail(text []byte) []byte { return text[max(0, len(text)-tailBytes):] }

func trimLineBreak(text []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r"))
}
