package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// maxOutput is the most bytes that one git command may print.
const maxOutput = 32 << 20

// repo runs git in one repository. Git lets a repository's configuration name
// programs to run. Those that any command could run are turned off here, and
// the others by each command's own flags.
type repo struct {
	dir     string
	blanked []string // more configuration keys to set to the empty string
}

func (r *repo) command(ctx context.Context, args []string) *exec.Cmd {
	global := []string{
		"--no-pager", "--no-optional-locks", "--literal-pathspecs",
		"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull,
	}
	for _, key := range r.blanked {
		// Unlike -c, this accepts a key that contains "=".
		global = append(global, "--config-env="+key+"=GIT_BLANK")
	}
	cmd := exec.CommandContext(ctx, "git", append(global, args...)...)
	cmd.Dir = r.dir
	cmd.WaitDelay = time.Second
	// Variables such as GIT_DIR would select another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	// With no protocol allowed, a partial clone cannot fetch what it lacks.
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=none", "GIT_BLANK=")
	return cmd
}

// disableFilters turns off the programs through which git passes the working
// tree's files. No flag does that, so each is blanked by name.
func (r *repo) disableFilters(ctx context.Context) error {
	keys, err := r.output(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	if foundNothing(err) {
		return nil
	}
	r.blanked = strings.Split(strings.TrimSuffix(keys, "\x00"), "\x00")
	return err
}

// stream runs git and hands its output to read. If read returns anything but
// io.EOF, or ctx ends, git is stopped.
func (r *repo) stream(ctx context.Context, args []string, read func(*bufio.Reader) error) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := r.command(running, args)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	limited := &io.LimitedReader{R: stdout, N: maxOutput}
	readErr := read(bufio.NewReader(limited))
	finished := errors.Is(readErr, io.EOF) && limited.N > 0
	if !finished {
		stop()
	}
	err = cmd.Wait()

	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.N == 0:
		return fmt.Errorf("git %s printed more than %d MiB; ask for less", args[0], maxOutput>>20)
	case !finished:
		return readErr
	case err != nil:
		return fmt.Errorf("git %s: %s: %w", args[0], strings.TrimSpace(stderr.String()), err)
	}
	return nil
}

// output returns all that git prints.
func (r *repo) output(ctx context.Context, args ...string) (string, error) {
	var text strings.Builder
	err := r.stream(ctx, args, func(out *bufio.Reader) error {
		if _, err := out.WriteTo(&text); err != nil {
			return err
		}
		return io.EOF
	})
	return text.String(), err
}

// list parses git's output into at most limit entries, and stops git as soon
// as it is known that there are more.
func list[T any](
	ctx context.Context, r *repo, limit Limit, parse func(*bufio.Reader) (T, error), args ...string,
) (entries []T, truncated bool, err error) {
	err = r.stream(ctx, args, func(out *bufio.Reader) error {
		for {
			entry, err := parse(out)
			if err != nil {
				return err
			}
			if len(entries) == limit.orDefault() {
				truncated = true
				return nil
			}
			entries = append(entries, entry)
		}
	})
	return entries, truncated, err
}

// fields reads len(ends) fields. Field i is terminated by the byte ends[i].
func fields(out *bufio.Reader, ends string) ([]string, error) {
	values := make([]string, len(ends))
	for i := range values {
		value, err := out.ReadString(ends[i])
		if err != nil {
			return nil, err
		}
		values[i] = value[:len(value)-1]
	}
	return values, nil
}

// foundNothing reports whether git exited with 1, its answer to a search with no result.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
