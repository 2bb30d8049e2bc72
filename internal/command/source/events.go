package source

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"strings"
	"time"
)

// eventReader reads server-sent events.
type eventReader struct {
	lines *bufio.Scanner
	// name and data are those of the event that next has read.
	name string
	data []byte
	// lastID and retry say where and when to resume a stream that has ended.
	lastID string
	retry  time.Duration
}

// open starts on a stream, which may continue an earlier one.
func (e *eventReader) open(body io.Reader) {
	e.lines = bufio.NewScanner(body)
	e.lines.Buffer(nil, maxBytes)
}

// next reads the next event that has data. It returns false at the end of the stream.
func (e *eventReader) next() bool {
	e.name, e.data = "message", nil
	// An ID counts only once its event is complete. Resuming from that of a broken event would skip the event.
	id := e.lastID
	for e.lines.Scan() {
		line := strings.TrimPrefix(e.lines.Text(), "\ufeff")
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		switch {
		case line == "" && e.hasData():
			e.lastID = id
			return true
		case line == "":
			e.name, e.data, e.lastID = "message", nil, id
		case field == "data":
			e.data = append(append(e.data, value...), '\n')
		case field == "event" && value != "":
			e.name = value
		case field == "id":
			id = value
		case field == "retry":
			if millis, err := strconv.ParseUint(value, 10, 31); err == nil {
				e.retry = time.Duration(millis) * time.Millisecond
			}
		}
	}
	if e.lines.Err() != nil {
		return false
	}
	// Some servers leave out the empty line after their last event.
	e.lastID = id
	return e.hasData()
}

func (e *eventReader) hasData() bool { return len(bytes.TrimSpace(e.data)) > 0 }
