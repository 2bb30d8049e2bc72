package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mcpgen/mcpgen/runtime/declared"
)

var errCheckFailed = errors.New("the database refuses some of the config's SQL")

// check runs "mcpserve check CONFIG".
func check(ctx context.Context, path string, tools declared.Options) error {
	config, err := load(path)
	if err != nil {
		return err
	}
	problems, err := config.Check(ctx, tools)
	fmt.Fprint(os.Stderr, problems.Sorted(""))
	if err != nil {
		return err
	}
	if problems.HasErrors() {
		return errCheckFailed
	}
	statements := 0
	for _, tool := range config.Spec.Tools {
		if tool.SQL != "" {
			statements++
		}
	}
	fmt.Printf("Loaded %s, and checked %s.\n", count(len(config.Spec.Tools), "tool"), count(statements, "SQL statement"))
	return nil
}
