// Package ratelimit limits the rate of calls of each caller.
package ratelimit

import (
	"sync"

	"golang.org/x/time/rate"
)

// Limiter holds a token bucket for each recent caller.
type Limiter struct {
	// PerSecond and Burst apply to each caller.
	PerSecond float64
	Burst     int
	// MaxCallers is the size of one generation of buckets.
	MaxCallers int

	mu sync.Mutex
	// When recent is full it replaces older, so a bucket is dropped after a generation without use.
	recent, older map[string]*rate.Limiter
}

// Allow counts one call, and reports whether it is within the caller's limit.
func (l *Limiter) Allow(caller string) bool { return l.bucket(caller).Allow() }

func (l *Limiter) bucket(caller string) *rate.Limiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	if bucket := l.recent[caller]; bucket != nil {
		return bucket
	}
	bucket := l.older[caller]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(l.PerSecond), l.Burst)
	}
	if l.recent == nil || len(l.recent) >= l.MaxCallers {
		l.older, l.recent = l.recent, map[string]*rate.Limiter{}
	}
	l.recent[caller] = bucket
	return bucket
}
