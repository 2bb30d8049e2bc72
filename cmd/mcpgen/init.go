package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpgen/mcpgen/internal/command/scaffold"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [folder]",
		Short: "Start a working server in the current module",
		Long: `Init writes a server and its test into a folder (default ".") that has no Go files
yet. It adds mcpgen to go.mod as a tool, generates, and runs go mod tidy. It
names each module that this upgrades. To stdout it prints the JSON that registers
the server with a host.`,
		Example: `  go mod init example.com/hello && mcpgen init
  mcpgen init cmd/server`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			server, err := scaffold.Create(cmd.Context(), orCurrentFolder(args)[0], currentVersion())
			if err != nil {
				return err
			}
			var names []string
			for _, file := range server.Files {
				names = append(names, relative(file))
			}
			for _, upgrade := range server.Upgrades {
				cmd.PrintErrf("Upgraded %s from %s to %s, as mcpgen requires.\n", upgrade.Path, upgrade.From, upgrade.To)
			}
			cmd.PrintErrf("Wrote %s.\nAdd tools to %s, and run go generate after each change.\n\n",
				strings.Join(names, ", "), relative(filepath.Join(server.Dir, "main.go")))
			cmd.PrintErrln("To register the server, add this to your host's config, such as .mcp.json or .cursor/mcp.json:")
			_, err = cmd.OutOrStdout().Write(server.HostConfig())
			return err
		},
	}
}
