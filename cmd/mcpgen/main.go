// Mcpgen writes an MCP server's schemas, codecs and dispatch table from annotated Go source.
package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func main() {
	root := &cobra.Command{Use: "mcpgen"}
	root.AddCommand(lintCommand(), projectCommand(), diffCommand(), importCommand())
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}
