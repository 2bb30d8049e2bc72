package main

import "github.com/spf13/cobra"

func projectCommand() *cobra.Command { return &cobra.Command{Use: "project", Hidden: true} }
