package dev

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/mcpgen/mcpgen/internal/genfile"
)

// settleTime is how long files must stay unchanged before a build starts. An editor's save is several writes.
const settleTime = 30 * time.Millisecond

// inputs is the set of files that a build reads. In place of a file's name,
// an entry may have "*.ext" or "*". Other files, such as a log or a database
// that the server itself writes, never cause a build.
type inputs map[string]bool

func (in inputs) add(paths ...string) {
	for _, path := range paths {
		in[path] = true
	}
}

func (in inputs) has(path string) bool {
	if in[path] {
		return true
	}
	dir, name := filepath.Split(path)
	// These are editors' temporary files, tests, and mcpgen's own output.
	if strings.HasPrefix(name, ".") || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, genfile.Suffix) {
		return false
	}
	return in[dir+"*"] || in[dir+"*"+filepath.Ext(name)]
}

// watcher reports changes to a build's inputs. It watches their folders,
// because many editors save by renaming a new file over the old one.
type watcher struct {
	events  *fsnotify.Watcher
	log     *log.Logger
	changed chan struct{}

	mu     sync.Mutex
	inputs inputs
}

func newWatcher(log *log.Logger) (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &watcher{events: events, log: log, changed: make(chan struct{}, 1)}
	go w.run()
	return w, nil
}

func (w *watcher) close() { _ = w.events.Close() }

// watch replaces the inputs.
func (w *watcher) watch(files inputs) {
	folders := map[string]bool{}
	for file := range files {
		folders[filepath.Dir(file)] = true
	}
	// The folders count as inputs too, so that their creation or removal is noticed.
	all := maps.Clone(files)
	for folder := range folders {
		all.add(folder)
		err := w.events.Add(folder)
		// For a folder that does not exist, the nearest one above it is watched.
		for errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
			all.add(folder)
			err = w.events.Add(folder)
		}
		if err != nil {
			w.log.Printf("cannot watch %s: %v", folder, err)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.inputs = all
}

func (w *watcher) run() {
	for open := true; open; {
		var event fsnotify.Event
		select {
		case event, open = <-w.events.Events:
			if !w.isInput(event) {
				continue
			}
		case _, open = <-w.events.Errors: // Events may have been lost, so assume a change.
		}
		select {
		case w.changed <- struct{}{}:
		default:
		}
	}
}

func (w *watcher) isInput(event fsnotify.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return event.Op != fsnotify.Chmod && w.inputs.has(event.Name)
}

// wait returns true once an input has changed and the changes have settled, or false when ctx ends.
func (w *watcher) wait(ctx context.Context) bool {
	var settled <-chan time.Time
	for {
		select {
		case <-w.changed:
			settled = time.After(settleTime)
		case <-settled:
			return true
		case <-ctx.Done():
			return false
		}
	}
}
