package main

import (
	"context"
	"log"
	"os"

	"github.com/argonbench/argonbench/internal/suite/filesync/host"
)

// lintHost checks the plugin host's types, style and format. It works on a copy beside the
// packages, so that no node_modules comes into the checkout.
func lintHost(ctx context.Context, _ []string) error {
	node, err := host.FindNode(ctx, log.Printf)
	if err != nil {
		return err
	}
	packages, err := node.Packages(ctx, host.ToLint, log.Printf)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(packages, "source-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, os.DirFS(host.SourceDir)); err != nil {
		return err
	}
	return node.NPM(ctx, dir, os.Stdout, "run", "--silent", "lint")
}
