package httpheader

import (
	"net/http"
	"sync/atomic"
	"time"
)

// DateCache holds the Date header of the current second. net/http would format
// one for each response, which takes a twentieth of the time of a small call.
type DateCache struct{ latest atomic.Pointer[datedSecond] }

type datedSecond struct {
	unix int64
	text string
}

// Format returns the Date header for now.
func (c *DateCache) Format(now time.Time) string {
	date := c.latest.Load()
	if date == nil || date.unix != now.Unix() {
		date = &datedSecond{now.Unix(), now.UTC().Format(http.TimeFormat)}
		c.latest.Store(date)
	}
	return date.text
}
