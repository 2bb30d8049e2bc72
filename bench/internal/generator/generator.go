// Package generator measures mcpgen itself, on a package of imported tools.
package generator

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/mcpgen/mcpgen/bench/internal/report"
	"github.com/mcpgen/mcpgen/bench/internal/scratch"
)

const (
	scale    = 10
	bareload = "github.com/mcpgen/mcpgen/bench/internal/generator/bareload"
)

// cost is what a command used, including the processes that it started.
type cost struct{ millis, cpuMillis, megabytes report.Series }

// Results holds the figures.
type Results struct {
	tools, lines int
	// These count the runs of go list, for one package and for ten.
	ListsForOne, ListsForMany int

	load, generate, generateLarge, unions, unionsLarge, compile, compileLarge cost
}

// Measure imports the tools/list result in the file at path, and measures it
// twice: as it is, and with ten copies of each tool.
func Measure(ctx context.Context, m *scratch.Module, path string, rounds int) (*Results, error) {
	r := &Results{}
	if err := r.prepare(ctx, m, path); err != nil {
		return nil, err
	}
	for round := range rounds {
		log.Printf("round %d of %d", round+1, rounds)
		err := errors.Join(
			r.load.add(m.Command(ctx, m.Program("bareload"), "./tools")),
			r.generate.add(m.Command(ctx, m.Generator, "./tools")),
			r.generateLarge.add(m.Command(ctx, m.Generator, "./large")),
			r.unions.add(m.Command(ctx, m.Generator, "./unions")),
			r.unionsLarge.add(m.Command(ctx, m.Generator, "./largeunions")),
			r.compile.addBuild(ctx, m, "tools"),
			r.compileLarge.addBuild(ctx, m, "large"),
		)
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

// prepare writes the packages, warms the build cache, and records the figures that do not vary.
func (r *Results) prepare(ctx context.Context, m *scratch.Module, path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var list toolList
	if err := json.Unmarshal(text, &list); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if r.tools = len(list.Tools); r.tools < scale {
		return fmt.Errorf("%s has fewer than %d tools", path, scale)
	}
	errs := []error{
		list.importTo(ctx, m, "tools"),
		list.repeat(scale).importTo(ctx, m, "large"),
		m.Write("unions/unions.go", unionSource(r.tools)),
		m.Write("largeunions/unions.go", unionSource(r.tools*scale)),
	}
	for i := range scale {
		errs = append(errs, toolList{list.Tools[i : i+1]}.importTo(ctx, m, fmt.Sprint("many/p", i)))
	}
	err = errors.Join(append(errs,
		m.Run(ctx, m.Generator, "./tools", "./large", "./unions", "./largeunions", "./many/..."),
		m.Run(ctx, "go", "build", "./tools"),
		m.Run(ctx, "go", "build", "-o", m.Program("bareload"), bareload))...)
	if err != nil {
		return err
	}
	if r.lines, err = countLines(filepath.Join(m.Dir, "tools", "tools_mcp.gen.go")); err != nil {
		return err
	}
	if r.ListsForOne, err = countLists(ctx, m, "./many/p0"); err != nil {
		return err
	}
	r.ListsForMany, err = countLists(ctx, m, "./many/...")
	return err
}

type toolList struct {
	Tools []map[string]json.RawMessage `json:"tools"`
}

// repeat returns copies of each tool under new names.
func (l toolList) repeat(times int) (repeated toolList) {
	for i := range times {
		for _, tool := range l.Tools {
			tool = maps.Clone(tool)
			tool["name"] = fmt.Appendf(nil, `"copy%d_%s`, i, bytes.TrimPrefix(tool["name"], []byte(`"`)))
			repeated.Tools = append(repeated.Tools, tool)
		}
	}
	return repeated
}

func (l toolList) importTo(ctx context.Context, m *scratch.Module, dir string) error {
	text, err := json.Marshal(l)
	if err != nil {
		return err
	}
	cmd := m.Command(ctx, m.Generator, "import", "-", "--out", dir)
	cmd.Stdin = bytes.NewReader(text)
	return errors.Join(os.RemoveAll(filepath.Join(m.Dir, dir)), scratch.Finish(cmd))
}

func countLines(path string) (int, error) {
	text, err := os.ReadFile(path)
	return bytes.Count(text, []byte("\n")), err
}

// countLists counts the runs of go list while generating, with a wrapper around the go command.
func countLists(ctx context.Context, m *scratch.Module, pattern string) (int, error) {
	const script = `#!/bin/sh
if [ "$1" = list ]; then echo >>"$BENCH_LISTS"; fi
exec "$BENCH_GO" "$@"
`
	goCommand, err := exec.LookPath("go")
	if err := errors.Join(err, m.Write("counting/go", []byte(script)), m.Write("counting/lists", nil)); err != nil {
		return 0, err
	}
	dir := filepath.Join(m.Dir, "counting")
	lists := filepath.Join(dir, "lists")
	cmd := m.Command(ctx, m.Generator, pattern)
	cmd.Env = append(cmd.Env, "PATH="+dir+":"+os.Getenv("PATH"), "BENCH_GO="+goCommand, "BENCH_LISTS="+lists)
	if err := scratch.Finish(cmd); err != nil {
		return 0, err
	}
	return countLines(lists)
}

func (c *cost) add(cmd *exec.Cmd) error {
	start := time.Now()
	if err := scratch.Finish(cmd); err != nil {
		return err
	}
	state := cmd.ProcessState
	c.millis = append(c.millis, time.Since(start).Seconds()*1e3)
	c.cpuMillis = append(c.cpuMillis, (state.UserTime()+state.SystemTime()).Seconds()*1e3)
	c.megabytes = append(c.megabytes, float64(state.SysUsage().(*syscall.Rusage).Maxrss<<10)/1e6)
	return nil
}

// addBuild changes a package, so that only it misses the build cache, and compiles it.
func (c *cost) addBuild(ctx context.Context, m *scratch.Module, pkg string) error {
	change := fmt.Appendf(nil, "package %s\n\nconst changedAt = %d\n", pkg, time.Now().UnixNano())
	if err := m.Write(pkg+"/changed.go", change); err != nil {
		return err
	}
	return c.add(m.Command(ctx, "go", "build", "./"+pkg))
}

// String gives the figures as Markdown.
func (r *Results) String() string {
	summary := report.Table{{"The generator", "Measured"}}
	ratio := func(a, b cost) string { return report.Ratio(a.millis.Median(), b.millis.Median()) }
	summary.Add("time to regenerate ÷ time of a bare load", ratio(r.generate, r.load))
	summary.Add("generated lines a tool", report.Number(float64(r.lines)/float64(r.tools)))
	summary.Add("time to generate ten times the tools ÷ once", ratio(r.generateLarge, r.generate))
	summary.Add("time to generate ten times the unions ÷ once", ratio(r.unionsLarge, r.unions))
	summary.Add("time to compile ten times the tools ÷ once", ratio(r.compileLarge, r.compile))
	summary.Add("runs of `go list` for ten packages ÷ for one", report.Ratio(float64(r.ListsForMany), float64(r.ListsForOne)))

	costs := report.Table{{"Command", "Elapsed, ms", "CPU, ms", "Largest process, MB"}}
	add := func(format string, count int, c cost) {
		name := fmt.Sprintf(format, report.Number(float64(count)))
		costs.Add(name, c.millis.String(), c.cpuMillis.String(), c.megabytes.String())
	}
	add("bare load, %s tools", r.tools, r.load)
	add("regenerate, %s tools", r.tools, r.generate)
	add("regenerate, %s tools", r.tools*scale, r.generateLarge)
	add("regenerate, %s unions", r.tools, r.unions)
	add("regenerate, %s unions", r.tools*scale, r.unionsLarge)
	add("compile, %s tools", r.tools, r.compile)
	add("compile, %s tools", r.tools*scale, r.compileLarge)
	return summary.String() + "\n" + costs.String()
}
