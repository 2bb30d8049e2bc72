// Command bench measures mcpgen's servers beside their peers, or with
// -generator the generator. It runs on Linux. See docs/performance.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/mcpgen/mcpgen/bench/internal/drive"
	"github.com/mcpgen/mcpgen/bench/internal/generator"
	"github.com/mcpgen/mcpgen/bench/internal/report"
	"github.com/mcpgen/mcpgen/bench/internal/scratch"
)

type options struct {
	plan
	write, generator, partial bool
	keep                      string
}

func main() {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, parseFlags())
	if stop(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func parseFlags() options {
	o := options{plan: fullPlan()}
	flag.BoolVar(&o.write, "write", false, "rewrite the figures of docs/performance.md")
	flag.BoolVar(&o.generator, "generator", false, "measure the generator, on the tools under $MCPGEN_TESTDATA")
	flag.IntVar(&o.rounds, "rounds", 15, "how many times to measure each figure")
	flag.DurationVar(&o.budget.Time, "time", 250*time.Millisecond, "the longest that one measurement sends calls")
	flag.IntVar(&o.budget.Calls, "calls", 200_000, "the most calls in one measurement")
	flag.StringVar(&o.keep, "keep", "", "build in this `folder`, and keep it")
	flag.BoolVar(&o.profile, "profile", false, "leave each server's last CPU profile in the kept folder's bin")
	flag.Func("servers", "only the servers whose names match this `regexp`", func(pattern string) error {
		o.partial = true
		return keepMatching(&o.servers, pattern, func(s server) string { return s.name })
	})
	flag.Func("rows", "only the workloads whose names match this `regexp`", func(pattern string) error {
		o.partial = true
		return keepMatching(&o.rows, pattern, func(r row) string { return r.name })
	})
	flag.Parse()
	return o
}

func keepMatching[T any](list *[]T, pattern string, name func(T) string) error {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	if *list = slices.DeleteFunc(*list, func(item T) bool { return !re.MatchString(name(item)) }); len(*list) == 0 {
		return errors.New("it matches none")
	}
	return nil
}

func (o options) check() error {
	switch {
	case o.rounds < 1 || o.budget.Calls < 1 || o.budget.Time > drive.MaxTime:
		return fmt.Errorf("-rounds and -calls must be at least 1, and -time at most %s", drive.MaxTime)
	case o.write && (o.partial || o.profile):
		return errors.New("-write needs a whole run, without -servers, -rows or -profile")
	case o.profile && o.keep == "":
		return errors.New("-profile needs -keep")
	}
	return nil
}

func run(ctx context.Context, o options) (err error) {
	if err := o.check(); err != nil {
		return err
	}
	machine, dir := report.Machine(), o.keep
	if dir == "" {
		if dir, err = os.MkdirTemp("", "mcpgen-bench"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	log.Print("building")
	module, err := scratch.New(ctx, dir)
	if err != nil {
		return err
	}
	section, measure := "servers", o.reportServers
	if o.generator {
		section, measure = "generator", o.reportGenerator
	}
	text, err := measure(ctx, module)
	if err != nil {
		return err
	}
	text += fmt.Sprintf("\nMedians of %d rounds, with ranges. %s.\n", o.rounds, machine)
	fmt.Print(text)
	if !o.write {
		return nil
	}
	return report.Replace(filepath.Join(module.Root, "docs", "performance.md"), section, text)
}

func (o options) reportServers(ctx context.Context, module *scratch.Module) (string, error) {
	results, err := o.measure(ctx, module)
	if err != nil {
		return "", err
	}
	if o.write {
		err = os.WriteFile(filepath.Join(module.Root, "docs", "performance.svg"), results.chart(), 0o666)
	}
	if o.partial {
		return results.figures(), err
	}
	return results.ratios() + "\n" + results.figures(), err
}

func (o options) reportGenerator(ctx context.Context, module *scratch.Module) (string, error) {
	data := os.Getenv("MCPGEN_TESTDATA")
	if data == "" {
		return "", errors.New("set MCPGEN_TESTDATA to the folder that holds github-tools/tools.json")
	}
	results, err := generator.Measure(ctx, module, filepath.Join(data, "github-tools", "tools.json"), o.rounds)
	if err != nil {
		return "", err
	}
	return results.String(), nil
}
