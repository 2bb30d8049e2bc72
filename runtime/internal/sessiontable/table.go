// Package sessiontable remembers the HTTP sessions of one server.
package sessiontable

import (
	"container/list"
	"context"
	"errors"
	"sync"
	"time"
)

// The errors of [Table.Add].
var (
	ErrEnded = errors.New("the session has ended")
	ErrFull  = errors.New("every session is in use")
)

// Entry is one session. S is the state that its requests share.
type Entry[S any] struct {
	State S
	// Owner identifies the caller that opened the session.
	ID, Owner string
	Expiry    time.Time

	// The table's lock guards these.
	users     int
	idleSince time.Time
	idle      *list.Element
	endStream context.CancelFunc
}

// Table holds sessions by id. It has no goroutine: it drops idle sessions whenever it is used.
type Table[S any] struct {
	// Max limits the live sessions, and also the ended ones that are remembered.
	Max         int
	IdleTimeout time.Duration
	// RememberEnded makes Add refuse the id of a session that was ended.
	RememberEnded bool

	mu   sync.Mutex
	live map[string]*Entry[S]
	// idle holds the sessions that no request is using, oldest first.
	idle       list.List
	ended      map[string]bool
	endedOrder []string
}

// Join returns the owner's session with this id, or nil. The caller must Leave it.
func (t *Table[S]) Join(id, owner string) *Entry[S] {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	t.dropIdle(now)
	e := t.live[id]
	if e == nil || e.Owner != owner || now.After(e.Expiry) {
		return nil
	}
	return t.use(e)
}

// Add stores a session and joins it, or joins the one that already has its id.
// If the table is full, the session that has been idle longest is dropped.
func (t *Table[S]) Add(e *Entry[S]) (*Entry[S], error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.dropIdle(time.Now())
	switch {
	case t.ended[e.ID]:
		return nil, ErrEnded
	case t.live[e.ID] != nil:
		return t.use(t.live[e.ID]), nil
	case len(t.live) < t.Max:
	case t.idle.Len() == 0:
		return nil, ErrFull
	default:
		t.drop(t.oldestIdle())
	}
	if t.live == nil {
		t.live = map[string]*Entry[S]{}
	}
	t.live[e.ID] = e
	return t.use(e), nil
}

// Leave undoes Join or Add. It does nothing if e is nil.
func (t *Table[S]) Leave(e *Entry[S]) {
	if e == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	e.users--
	if e.users == 0 && t.live[e.ID] == e {
		e.idleSince, e.idle = time.Now(), t.idle.PushBack(e)
	}
}

// ReplaceStream records how to end the session's GET stream. It ends the
// previous stream, whose client has most likely lost the connection.
func (t *Table[S]) ReplaceStream(e *Entry[S], end context.CancelFunc) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e.endStream != nil {
		e.endStream()
	}
	e.endStream = end
	if t.live[e.ID] != e {
		end()
	}
}

// End deletes a session and ends its GET stream.
func (t *Table[S]) End(e *Entry[S]) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.drop(e)
	if e.endStream != nil {
		e.endStream()
	}
	if !t.RememberEnded {
		return
	}
	if t.ended == nil {
		t.ended = map[string]bool{}
	}
	t.ended[e.ID], t.endedOrder = true, append(t.endedOrder, e.ID)
	if len(t.endedOrder) > t.Max {
		delete(t.ended, t.endedOrder[0])
		t.endedOrder = t.endedOrder[1:]
	}
}

func (t *Table[S]) use(e *Entry[S]) *Entry[S] {
	t.removeFromIdle(e)
	e.users++
	return e
}

func (t *Table[S]) dropIdle(now time.Time) {
	for t.idle.Len() > 0 && now.Sub(t.oldestIdle().idleSince) > t.IdleTimeout {
		t.drop(t.oldestIdle())
	}
}

func (t *Table[S]) oldestIdle() *Entry[S] {
	e, _ := t.idle.Front().Value.(*Entry[S])
	return e
}

func (t *Table[S]) drop(e *Entry[S]) {
	t.removeFromIdle(e)
	delete(t.live, e.ID)
}

func (t *Table[S]) removeFromIdle(e *Entry[S]) {
	if e.idle != nil {
		t.idle.Remove(e.idle)
		e.idle = nil
	}
}
