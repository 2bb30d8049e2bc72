package runtime

import (
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// limiter holds a token bucket for each recent caller.
type limiter struct {
	mu sync.Mutex
	// A bucket that is not used while recent fills up is forgotten with older.
	recent, older map[string]*rate.Limiter
}

// checkRate counts a call against its caller: the token's subject, or else the network address.
func (r *Request) checkRate() error {
	opts := &r.server.opts
	if opts.RateLimit == 0 {
		return nil
	}
	who := r.caller.subject()
	if r.caller == nil && r.http != nil {
		who = hostname(r.http.RemoteAddr)
	}
	if r.server.limiter.bucket(who, opts).AllowN(time.Now(), 1) {
		return nil
	}
	return refuse(http.StatusTooManyRequests, CodeRateLimited, "the limit is %g calls a second; try again shortly", opts.RateLimit)
}

func (l *limiter) bucket(who string, opts *Options) *rate.Limiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	if bucket := l.recent[who]; bucket != nil {
		return bucket
	}
	bucket := l.older[who]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(opts.RateLimit), opts.RateBurst)
	}
	if l.recent == nil || len(l.recent) >= opts.MaxSessions {
		l.older, l.recent = l.recent, map[string]*rate.Limiter{}
	}
	l.recent[who] = bucket
	return bucket
}
