//go:build unix

package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// callEverything calls each handler directly, so that no Validate method is in
// the way, and returns what they read and how many failed.
func callEverything(t *testing.T, root Root, in Repository, revision Revision, path Path) (read string, failed int) {
	t.Helper()
	history, files := &History{root}, &Files{root}
	_, logErr := history.Log(t.Context(), LogArgs{Repository: in, Revision: revision, Path: path})
	patch, showErr := history.Show(t.Context(), ShowArgs{Repository: in, Revision: revision, Path: path})
	blame, blameErr := history.Blame(t.Context(), BlameArgs{Repository: in, Revision: revision, Path: path})
	found, grepErr := files.Grep(t.Context(), GrepArgs{Repository: in, Pattern: ".", Revision: revision, Path: path})
	_, statusErr := files.Status(t.Context(), StatusArgs{Repository: in})
	file, _ := files.File(t.Context(), FileArgs{Revision: revision, Path: path})
	read = patch + file
	for _, line := range blame.Lines {
		read += line.Text
	}
	for _, match := range found.Matches {
		read += match.Text
	}
	for _, err := range []error{logErr, showErr, blameErr, grepErr, statusErr} {
		if err != nil {
			read += err.Error()
			failed++
		}
	}
	return read, failed
}

func TestNothingIsReadOutsideTheRoot(t *testing.T) {
	above := newRepository(t, t.TempDir())
	commit(t, above, "private.txt", "OUTSIDE\n")
	dir := filepath.Join(above, "root")
	write(t, dir, "plain/file.txt", "")
	write(t, dir, "pointer/.git", "gitdir: "+filepath.Join(above, ".git"))
	git(t, newRepository(t, filepath.Join(dir, "moved")), "config", "core.worktree", above)
	git(t, newRepository(t, filepath.Join(dir, "lifted")), "config", "core.worktree", dir)
	good := newRepository(t, filepath.Join(dir, "good"))
	if err := errors.Join(os.Symlink(above, filepath.Join(dir, "link")), os.Symlink(above, filepath.Join(good, "link"))); err != nil {
		t.Fatal(err)
	}
	commit(t, good, "other.txt", "inside\n")
	git(t, good, "config", "blame.ignoreRevsFile", filepath.Join(above, "private.txt"))
	root := rootAt(t, dir)

	for _, repoPath := range []Path{"", "..", Path(above), "link", "plain", "pointer", "moved", "lifted", "good/link"} {
		read, failed := callEverything(t, root, Repository{repoPath}, "", "private.txt")
		if failed != 5 || strings.Contains(read, "OUTSIDE") {
			t.Errorf("repo_path %q: %d of 5 tools refused, and gave %q", repoPath, failed, read)
		}
	}
	if read, failed := callEverything(t, root, Repository{"good"}, "", "other.txt"); failed != 0 {
		t.Errorf("a repository under the root was refused: %s", read)
	}
	for _, path := range []Path{"../../private.txt", Path(filepath.Join(above, "private.txt")), "link/private.txt"} {
		if read, _ := callEverything(t, rootAt(t, good), Repository{}, "", path); strings.Contains(read, "OUTSIDE") {
			t.Errorf("path %q gave %q", path, read)
		}
	}
}

func TestTheRootMayBeALinkedWorktree(t *testing.T) {
	linked := filepath.Join(t.TempDir(), "linked")
	git(t, newRepository(t, t.TempDir()), "worktree", "add", "--quiet", linked)
	if read, failed := callEverything(t, rootAt(t, linked), Repository{}, "", "notes.txt"); failed != 0 {
		t.Error(read)
	}
}

func TestArgumentsAreNeverOptionsOrMagic(t *testing.T) {
	dir := newRepository(t, t.TempDir())
	root := rootAt(t, dir)
	written := filepath.Join(t.TempDir(), "written")
	option := "--output=" + written

	if _, failed := callEverything(t, root, Repository{}, Revision(option), "notes.txt"); failed != 4 {
		t.Errorf("%d of the 4 tools that take a revision refused an option", failed)
	}
	for _, path := range []Path{Path(option), ":(top)notes.txt", ":/", "*.txt", ":!absent"} {
		if read, _ := callEverything(t, root, Repository{}, "", path); strings.Contains(read, "alpha") {
			t.Errorf("path %q matched notes.txt", path)
		}
	}
	if _, err := os.Stat(written); err == nil {
		t.Error("git read an argument as --output")
	}
}

func TestValidators(t *testing.T) {
	for revision, valid := range map[Revision]bool{
		"": true, "HEAD~2": true, "feature/é": true, "main@{1}": true,
		"-p": false, "^main": false, "a..b": false, "HEAD:notes.txt": false, ":/text": false, "a\nb": false,
	} {
		if err := revision.Validate(); (err == nil) != valid {
			t.Errorf("revision %q: %v", revision, err)
		}
	}
	for path, valid := range map[Path]bool{
		"": true, "a/../b": true, "-x": true,
		"..": false, "a/../../b": false, "/a": false, "a\x00": false,
	} {
		if err := path.Validate(); (err == nil) != valid {
			t.Errorf("path %q: %v", path, err)
		}
	}
}

func TestConfiguredProgramsDoNotRun(t *testing.T) {
	dir := newRepository(t, t.TempDir())
	commit(t, dir, ".gitattributes", "* diff=driver filter=a=b\n")
	commit(t, dir, "notes.txt", "alpha\n")
	head, message, _ := strings.Cut(git(t, dir, "cat-file", "commit", "HEAD"), "\n\n")
	scratch := t.TempDir()
	write(t, scratch, "signed", head+"\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n"+message)
	git(t, dir, "update-ref", "HEAD", git(t, dir, "hash-object", "-t", "commit", "-w", filepath.Join(scratch, "signed")))

	ran := filepath.Join(scratch, "ran")
	program := filepath.Join(scratch, "post-index-change")
	write(t, scratch, "post-index-change", "#!/bin/sh\necho \"$@\" >> '"+ran+"'\n")
	// An old timestamp makes git read the file again, through its filter.
	if err := errors.Join(
		os.Chmod(program, 0o700),
		os.Chtimes(filepath.Join(dir, "notes.txt"), time.Time{}, time.Unix(1, 0)),
	); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{
		"core.fsmonitor", "core.pager", "diff.external", "diff.driver.command", "diff.driver.textconv",
		"filter.a=b.clean", "filter.a=b.smudge", "gpg.program",
	} {
		git(t, dir, "config", key, program)
	}
	git(t, dir, "config", "core.hooksPath", scratch)
	git(t, dir, "config", "log.showSignature", "true")

	if read, failed := callEverything(t, rootAt(t, dir), Repository{}, "", "notes.txt"); failed != 0 {
		t.Error(read)
	}
	if arguments, err := os.ReadFile(ran); err == nil {
		t.Fatalf("a configured program ran, with the arguments:\n%s", arguments)
	}
	git(t, dir, "status")
	if _, err := os.Stat(ran); err != nil {
		t.Error("plain git does not run the program either, so this test shows nothing")
	}
}

func TestAPartialCloneDoesNotFetch(t *testing.T) {
	origin := newRepository(t, t.TempDir())
	git(t, origin, "config", "uploadpack.allowFilter", "true")
	dir := t.TempDir()
	git(t, dir, "clone", "--quiet", "--no-checkout", "--filter=blob:none", "file://"+origin, ".")
	if read, _ := callEverything(t, rootAt(t, dir), Repository{}, "", "notes.txt"); strings.Contains(read, "alpha") {
		t.Errorf("git fetched from outside the root: %q", read)
	}
}

func TestCancellingStopsGit(t *testing.T) {
	dir := newRepository(t, t.TempDir())
	// Git waits to read this pipe for as long as the test holds it open.
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	git(t, dir, "config", "include.path", pipe)

	history := &History{rootAt(t, dir)}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error)
	go func() {
		_, err := history.Log(ctx, LogArgs{})
		done <- err
	}()
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // returns once git has the other end
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	cancel()

	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	if _, err := writer.WriteString("\n"); !errors.Is(err, syscall.EPIPE) {
		t.Errorf("git is still reading: the write gave %v", err)
	}
}
