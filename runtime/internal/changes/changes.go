// Package changes tracks which clients want to know when a list or a resource changes.
package changes

import (
	"slices"
	"sync"
)

// MaxURIBytes limits the total length of the URIs that one subscriber follows.
const MaxURIBytes = 64 << 10

// Topic is something that can change. One of its fields is set.
type Topic struct {
	// List is "tools", "prompts" or "resources".
	List string
	// URI names one resource.
	URI string
}

// Subscriber is the set of topics that one client follows. Changes to a topic
// are merged until they are taken, so a stalled client blocks no one and uses
// no extra memory.
type Subscriber struct {
	mu sync.Mutex
	// topics holds what is followed. The value is true if the topic is in changed.
	topics   map[Topic]bool
	changed  []Topic
	uriBytes int
	ready    chan struct{}
}

// NewSubscriber returns a subscriber that follows nothing.
func NewSubscriber() *Subscriber {
	return &Subscriber{topics: map[Topic]bool{}, ready: make(chan struct{}, 1)}
}

// Follow adds a topic. It reports false if that would exceed MaxURIBytes.
func (s *Subscriber) Follow(t Topic) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.topics[t]; ok {
		return true
	}
	if s.uriBytes+len(t.URI) > MaxURIBytes {
		return false
	}
	s.uriBytes += len(t.URI)
	s.topics[t] = false
	return true
}

// Unfollow removes a topic, and any change to it that has not been taken.
func (s *Subscriber) Unfollow(t Topic) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.topics[t]; ok {
		s.uriBytes -= len(t.URI)
		delete(s.topics, t)
		s.changed = slices.DeleteFunc(s.changed, func(other Topic) bool { return other == t })
	}
}

// Ready receives a value when Take has something to return.
func (s *Subscriber) Ready() <-chan struct{} { return s.ready }

// Take returns the topics that have changed since it was last called.
func (s *Subscriber) Take() []Topic {
	s.mu.Lock()
	defer s.mu.Unlock()
	changed := s.changed
	s.changed = nil
	for _, t := range changed {
		s.topics[t] = false
	}
	return changed
}

func (s *Subscriber) markChanged(t Topic) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if changed, followed := s.topics[t]; followed && !changed {
		s.topics[t] = true
		s.changed = append(s.changed, t)
		select {
		case s.ready <- struct{}{}:
		default:
		}
	}
}

// Hub holds the subscribers of a server that have an open stream.
type Hub struct {
	mu sync.Mutex
	// streams counts each subscriber's streams, since a session's old and new stream can overlap.
	streams map[*Subscriber]int
}

// Add passes changes to s until remove is called.
func (h *Hub) Add(s *Subscriber) (remove func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.streams == nil {
		h.streams = map[*Subscriber]int{}
	}
	h.streams[s]++
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.streams[s]--
		if h.streams[s] == 0 {
			delete(h.streams, s)
		}
	}
}

// Publish tells the subscribers that follow t that it has changed.
func (h *Hub) Publish(t Topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for s := range h.streams {
		s.markChanged(t)
	}
}
