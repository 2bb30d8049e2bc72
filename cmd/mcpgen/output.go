package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/diag"
)

// workDir is the folder that printed file names are relative to.
func workDir() string {
	dir, _ := os.Getwd() // if this fails, file names are printed as absolute paths
	return dir
}

// printDiagnostics prints to stderr, in source order.
func printDiagnostics(cmd *cobra.Command, list diag.List) {
	fmt.Fprint(cmd.ErrOrStderr(), list.Sorted(workDir()))
}

// printJSON prints the output of --json to stdout.
func printJSON[T any](cmd *cobra.Command, report T) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

// relative shortens the name of a file under the current folder.
func relative(path string) string {
	return diag.Position{File: path}.RelativeTo(workDir()).File
}
