//go:build unix

package manual

import (
	"bufio"
	"io"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/testing/testenv"
)

// A reader does what a page says, in one folder.
type reader struct {
	t   *testing.T
	dir string
	// setup is the output of the setup script, and last is the output of the last command.
	setup, last string
	// address is where the page's server really listens.
	address string
}

// These are the example values in the pages, which the test replaces with real ones.
const (
	shownFolder  = "/path/to/hello"
	shownListen  = "--http :8080"
	shownAddress = "localhost:8080"
)

var (
	checkoutFolder = regexp.MustCompile(`\s\./(cmd|examples|internal|runtime|test)/`)
	exitCode       = regexp.MustCompile(`# exit code (\d+)`)
	loggedAddress  = regexp.MustCompile(`http://(\S+)/mcp`)
)

func (r *reader) follow(p *page, b block) {
	switch {
	case b.saveAs != "":
		testenv.Write(r.t, r.dir, map[string]string{b.saveAs: strings.ReplaceAll(b.text, shownFolder, r.dir)})
	case b.language == "go" || b.language == "proto":
		if !shows(r.last, b.text) && !isExcerpt(r.t, b.text) {
			r.t.Errorf("%s:%d: this code is in no example, and not in the page's setup:\n%s", p.path, b.line, b.text)
		}
	case b.language == "sh" && strings.Contains(b.text, shownListen):
		r.serve(b.text)
	case b.language == "sh" && checkoutFolder.MatchString(b.text):
		r.last = r.run(testenv.Root(), b.text)
	case b.language == "sh":
		r.last = r.run(r.dir, b.text)
	case b.language == "text" || b.language == "json":
		if !shows(r.last, b.text) && !shows(r.setup, b.text) {
			r.t.Errorf("%s:%d: the page shows\n%s\nbut the output was\n%s%s", p.path, b.line, b.text, r.setup, r.last)
		}
	default:
		r.t.Errorf("%s:%d: nothing checks this %s block", p.path, b.line, b.language)
	}
}

func (r *reader) shell(dir, script string) *exec.Cmd {
	return testenv.Command(r.t, dir, "sh", "-ec", strings.ReplaceAll(script, shownAddress, r.address))
}

// run runs a script, and returns its combined output.
func (r *reader) run(dir, script string) string {
	want := "0"
	if match := exitCode.FindStringSubmatch(script); match != nil {
		want = match[1]
	}
	cmd := r.shell(dir, script)
	output, err := cmd.CombinedOutput()
	if strconv.Itoa(cmd.ProcessState.ExitCode()) != want {
		r.t.Fatalf("%s\nwant exit code %s, got %v:\n%s", script, want, err, output)
	}
	r.t.Logf("%v of CPU:\n%s", cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), script)
	return string(output)
}

// serve starts a server on a free port, and leaves it running until the test ends.
func (r *reader) serve(command string) {
	cmd := r.shell(r.dir, "exec "+strings.Replace(command, shownListen, "--http :0", 1))
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test kills it.
	line, _ := bufio.NewReader(log).ReadString('\n')
	match := loggedAddress.FindStringSubmatch(line)
	if match == nil {
		r.t.Fatalf("%s\nlogged no URL: %s", command, line)
	}
	r.address = match[1]
	go func() { _, _ = io.Copy(io.Discard, log) }()
}

func isExcerpt(t *testing.T, code string) bool {
	for _, name := range glob(t, "examples/*/*.go", "runtime/example_test.go", "runtime/*/example_test.go",
		"test/libraries/protobuf/testdata/*") {
		if shows(read(t, name), code) {
			return true
		}
	}
	return false
}

// shows reports whether whole contains excerpt, in which "…" matches any text.
func shows(whole, excerpt string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	whole = squeeze(whole)
	for part := range strings.SplitSeq(squeeze(excerpt), "…") {
		var found bool
		if _, whole, found = strings.Cut(whole, part); !found {
			return false
		}
	}
	return true
}
