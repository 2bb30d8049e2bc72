package dev

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/internal/command/diff"
	"github.com/mcpgen/mcpgen/internal/command/process"
	"github.com/mcpgen/mcpgen/internal/command/source"
	"github.com/mcpgen/mcpgen/internal/contract"
	"github.com/mcpgen/mcpgen/internal/generate"
	"github.com/mcpgen/mcpgen/internal/genfile"
)

// reloader keeps the proxy supplied with the newest server that works.
type reloader struct {
	opts    Options
	log     *log.Logger
	proxy   *proxy
	watcher *watcher

	mu       sync.Mutex // held during a build or a start
	good     *version   // the last version that started, or nil
	removals sync.WaitGroup
}

// version is one build of the server.
type version struct {
	program  *process.Program
	hash     [sha256.Size]byte
	contract *contract.Contract
	server   *server // its most recent process
}

func (r *reloader) reload(ctx context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	project, err := listProject(ctx, r.opts.Dir, r.opts.Package)
	if err != nil {
		r.reportFailure(ctx, err)
		return
	}
	r.load(ctx, project)
}

// load builds and starts a new version, and swaps it in if all of that works.
func (r *reloader) load(ctx context.Context, project *project) {
	started := time.Now()
	// Watching starts before the files are read, so that no save is missed.
	r.watcher.watch(project.inputs)
	next, err := r.build(ctx, project)
	if err != nil {
		r.reportFailure(ctx, err)
		return
	}
	previous := r.good
	if previous != nil && previous.hash == next.hash && previous.server == r.proxy.currentServer() {
		next.program.Remove()
		r.log.Print("the program is unchanged")
		return
	}
	if err := r.start(ctx, next); err != nil {
		next.program.Remove()
		r.reportFailure(ctx, err)
		return
	}
	r.good = next
	elapsed := time.Since(started).Round(10 * time.Millisecond)
	if previous == nil {
		r.log.Printf("serving %s, built in %s", r.opts.Package, elapsed)
		return
	}
	r.discard(previous)
	changes := ""
	if report := diff.Compare(previous.contract, next.contract); len(report.Changes) > 0 {
		changes = "\n" + report.Text()
	}
	r.log.Printf("reloaded in %s%s", elapsed, changes)
}

func (r *reloader) reportFailure(ctx context.Context, err error) {
	if ctx.Err() != nil {
		return
	}
	r.log.Print(err)
	if r.good == nil {
		r.log.Print("there are no tools until the errors are fixed")
	} else {
		r.log.Print("still serving the last good build")
	}
}

func (r *reloader) build(ctx context.Context, project *project) (*version, error) {
	listed, err := r.generate(ctx, project.generated)
	if err != nil {
		return nil, err
	}
	program, err := process.Build(ctx, r.opts.Dir, r.opts.Package)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(program.Path)
	if err != nil {
		program.Remove()
		return nil, err
	}
	return &version{program: program, hash: sha256.Sum256(content), contract: listed}, nil
}

// generate does what the mcpgen command does, and returns the packages' contracts as one.
func (r *reloader) generate(ctx context.Context, packages []string) (*contract.Contract, error) {
	joined := &contract.Contract{}
	if len(packages) == 0 {
		return joined, nil
	}
	outputs, diagnostics, err := generate.Plan(ctx, r.opts.Dir, packages...)
	if err != nil {
		return nil, err
	}
	_, failures := generate.Write(outputs)
	diagnostics = append(diagnostics, failures...).Sorted(r.opts.Dir)
	if diagnostics.HasErrors() {
		return nil, errors.New("generating failed:\n" + diagnostics.String())
	}
	fmt.Fprint(r.log.Writer(), diagnostics)

	for _, output := range outputs {
		entries, _ := os.ReadDir(output.Dir) // A folder that has just gone adds nothing to the diff.
		for _, entry := range entries {
			// A contract file with no Go file of the same name is a copy that the user keeps.
			if stem, ok := strings.CutSuffix(entry.Name(), genfile.Suffix); ok {
				part, err := source.Read(ctx, source.Spec{Args: []string{filepath.Join(output.Dir, stem+genfile.ContractSuffix)}})
				if err == nil {
					joined.Add(part)
				}
			}
		}
	}
	return joined, nil
}

func (r *reloader) start(ctx context.Context, v *version) error {
	server, err := startProgram(ctx, r.opts, v.program.Path, r.log)
	if err != nil {
		return err
	}
	v.server = server
	r.proxy.swap(server)
	return nil
}

// ensureServer gives the proxy a server if it has none, because the first build
// failed or the server exited. It is called only when the host sends something,
// so a server that keeps crashing is not restarted in a loop.
func (r *reloader) ensureServer(ctx context.Context) {
	if r.proxy.currentServer() != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.proxy.currentServer() != nil || ctx.Err() != nil {
		return
	}
	if r.good != nil {
		err := r.start(ctx, r.good)
		if err == nil {
			return
		}
		r.log.Printf("%v; there are no tools until the next save", err)
	}
	r.proxy.swap(startEmpty())
}

// discard removes a program once it has exited, since Windows cannot remove one that runs.
func (r *reloader) discard(v *version) {
	r.removals.Go(func() {
		<-v.server.done
		v.program.Remove()
	})
}

// close stops the servers and removes their programs. Calls in flight may finish, unless ctx ends.
func (r *reloader) close(ctx context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.proxy.close(ctx)
	if r.good != nil {
		r.discard(r.good)
	}
	r.removals.Wait()
}
