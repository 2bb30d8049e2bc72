package sqltool

import (
	"database/sql"
	"os"
	"sync"
)

// sqliteFile notices when another program replaces the database's file. A connection
// would otherwise go on reading the old file, or its cached pages, while newer
// connections read the new one. Its methods do nothing if path is empty.
type sqliteFile struct {
	path    string
	maxIdle int

	mu   sync.Mutex
	seen os.FileInfo
	// generation counts the changes. A connection is reused only within one generation.
	generation int
}

// refresh closes the pool's idle connections if the file has changed, and returns the current generation.
func (f *sqliteFile) refresh(pool *sql.DB) int {
	if f.path == "" {
		return 0
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	now, err := os.Stat(f.path)
	// Copying over the file keeps its identity, and changes its time.
	if err != nil || !os.SameFile(now, f.seen) || !now.ModTime().Equal(f.seen.ModTime()) || now.Size() != f.seen.Size() {
		f.generation++
		pool.SetMaxIdleConns(0)
		pool.SetMaxIdleConns(f.maxIdle)
	}
	f.seen = now
	return f.generation
}

// release returns a session's connection to the pool, or closes it if the file has changed since the session began.
func (f *sqliteFile) release(s *session) {
	if f.path != "" {
		f.mu.Lock()
		defer f.mu.Unlock()
		s.discard = s.discard || s.generation != f.generation
	}
	if f.path != "" && s.mayWrite {
		// The session's own write is no reason to reconnect.
		if now, err := os.Stat(f.path); err == nil && os.SameFile(now, f.seen) {
			f.seen = now
		}
	}
	s.release()
}
