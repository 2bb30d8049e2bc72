package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/catalog"
	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/draft"
	"github.com/mcpgen/mcpgen/cmd/mcpserve/internal/openapi"
	"github.com/mcpgen/mcpgen/internal/command/serveconfig"
	"github.com/mcpgen/mcpgen/internal/diag"
	"github.com/mcpgen/mcpgen/internal/text"
)

const (
	importOpenAPIUsage  = "mcpserve import openapi FILE --out CONFIG [--only ID,…] [--tag TAG,…]"
	importDatabaseUsage = "mcpserve import database PATH-OR-URL --out CONFIG"
)

// runImport runs "mcpserve import KIND args".
func runImport(ctx context.Context, kind string, args []string) error {
	var config draft.Config
	var filter openapi.Filter
	flags := flag.NewFlagSet("mcpserve import "+kind, flag.ExitOnError)
	flags.StringVar(&config.Path, "out", "", "write the config to this new `file`")
	var read func(source string) error
	var synopsis, howToChoose string
	switch kind {
	case "openapi":
		flags.Func("only", "import the operations with these `IDs` or tool names", appendList(&filter.Only))
		flags.Func("tag", "import the operations with one of these `tags`", appendList(&filter.Tags))
		read = func(source string) error { return openapi.Import(source, filter, &config) }
		synopsis = importOpenAPIUsage
		howToChoose = "import again with --only or --tag"
	case "database":
		read = func(source string) error { return catalog.Import(ctx, source, &config) }
		synopsis = importDatabaseUsage
		howToChoose = "delete tools from the config, or use an account that can read fewer tables"
	default:
		// The message does not quote kind, which may be a misplaced URL with a password.
		return fmt.Errorf("say what to import; %s", diag.Suggest(kind, []string{"openapi", "database"}))
	}
	flags.Usage = usageOf(flags, "Usage: "+synopsis+"\n\n")
	sources := parse(flags, args)
	if len(sources) != 1 || strings.TrimSpace(sources[0]) == "" {
		flags.Usage()
		os.Exit(2)
	}
	if config.Path == "" {
		return errors.New("no file to write to; name a new one, as in --out tools.toml")
	}
	loaded, err := write(&config, func() error { return read(sources[0]) })
	fmt.Fprint(os.Stderr, slices.Concat(config.Skipped, config.Warnings).Sorted(""))
	if errors.Is(err, draft.ErrTooLarge) {
		return fmt.Errorf("%w; %s", err, howToChoose)
	} else if err != nil {
		return err
	}
	printSummary(os.Stdout, &config)
	if filter.IsZero() {
		printSize(os.Stdout, loaded, howToChoose)
	}
	return nil
}

func write(config *draft.Config, fill func() error) (*serveconfig.Config, error) {
	// Save checks this too, but only after an import that may be slow.
	if err := config.CheckPath(); err != nil {
		return nil, err
	}
	if err := fill(); err != nil {
		return nil, err
	}
	return config.Save()
}

// appendList returns a flag handler for a comma-separated list. The flag may be repeated.
func appendList(list *[]string) func(string) error {
	return func(value string) error {
		before := len(*list)
		for item := range strings.SplitSeq(value, ",") {
			if item = strings.TrimSpace(item); item != "" {
				*list = append(*list, item)
			}
		}
		if len(*list) == before {
			return errors.New("it is blank; leave the flag out to import every operation")
		}
		return nil
	}
}

func printSummary(w io.Writer, config *draft.Config) {
	fmt.Fprintf(w, "Wrote %s to %s", count(len(config.Tools), "tool"), config.Path)
	if len(config.Skipped) > 0 {
		fmt.Fprintf(w, ", and skipped %d", len(config.Skipped))
	}
	fmt.Fprintln(w, ".")
	if len(config.Variables) > 0 {
		fmt.Fprintf(w, "Set %s before you serve it.\n", strings.Join(config.Variables, ", "))
	}
}

// printSize says how much of a model's context the tools take, and how to offer fewer.
func printSize(w io.Writer, config *serveconfig.Config, howToChoose string) {
	const maxGroupsShown = 20
	fmt.Fprintf(w, "The tool list is about %d KiB, which most hosts send to the model with every message.\n",
		max(1, config.ListBytes()>>10))
	fmt.Fprintf(w, "To offer fewer tools, %s.\n", howToChoose)
	sizes := map[string]int{}
	for _, tool := range config.Router.Tools {
		if tool.Group != "" {
			sizes[tool.Group]++
		}
	}
	if len(sizes) < 2 {
		return
	}
	var groups []string
	for _, group := range slices.Sorted(maps.Keys(sizes)) {
		groups = append(groups, fmt.Sprintf("%s (%d)", text.Printable(group), sizes[group]))
	}
	if len(groups) > maxGroupsShown {
		groups = append(groups[:maxGroupsShown], fmt.Sprintf("and %d more", len(sizes)-maxGroupsShown))
	}
	fmt.Fprintf(w, "Or serve some of its groups with --groups: %s.\n", strings.Join(groups, ", "))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
