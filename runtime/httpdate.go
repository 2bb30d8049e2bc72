package runtime

import (
	"net/http"
	"sync/atomic"
	"time"
)

// dateCache holds the Date header of the current second. net/http formats one
// for each response, at a twentieth of a small call's cost.
type dateCache struct{ latest atomic.Pointer[datedSecond] }

type datedSecond struct {
	unix int64
	text string
}

func (c *dateCache) format(now time.Time) string {
	date := c.latest.Load()
	if date == nil || date.unix != now.Unix() {
		date = &datedSecond{now.Unix(), now.UTC().Format(http.TimeFormat)}
		c.latest.Store(date)
	}
	return date.text
}
