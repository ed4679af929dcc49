package main

import (
	"strconv"

	"github.com/magefile/mage/mg"

	"github.com/argonbench/argonbench/internal/dev/launch"
)

// Sync runs the file-sync benchmark; on rclone unless a tool is selected.
func Sync(tool, profile, repeat *string, hazards *bool, vault, remote, latency, bandwidth, timeout, geekbench, backend, service, results, resume, flags *string) {
	launch.Command(launch.Options{
		"tool": tool, "profile": profile, "repeat": repeat, "hazards": switched(hazards),
		"vault": vault, "remote": remote, "latency": latency, "bandwidth": bandwidth, "timeout": timeout,
		"geekbench": geekbench, "backend": backend, "service": service, "results": results, "resume": resume, "flags": flags,
	}, "sync")
}

// Ping times 20 HEAD requests, and gives the mean of the middle 16.
func Ping(url string, json *bool, flags *string) {
	launch.Command(launch.Options{"json": switched(json), "flags": flags}, "ping", url)
}

// Speed times the upload and download of 50 MiB in a WebDAV folder.
func Speed(url string, json *bool, flags *string) {
	launch.Command(launch.Options{"json": switched(json), "flags": flags}, "speed", url)
}

// Vault holds the sync benchmark's utilities for its vault.
type Vault mg.Namespace

// Create makes the sync benchmark's vault of notes.
func (Vault) Create(dir string, profile *string, force *bool, flags *string) {
	launch.Command(launch.Options{"profile": profile, "force": switched(force), "flags": flags}, "vault", "create", dir)
}

// Edit applies the ten daily cases to a vault, or one of them.
func (Vault) Edit(dir string, Case, profile, flags *string) { //nolint:gocritic // the flag is -case, which is a keyword in lower case
	launch.Command(launch.Options{"case": Case, "profile": profile, "flags": flags}, "vault", "edit", dir)
}

// Validate compares every name and byte of a vault with what it should hold.
func (Vault) Validate(dir string, after, profile, flags *string) {
	launch.Command(launch.Options{"after": after, "profile": profile, "flags": flags}, "vault", "validate", dir)
}

func switched(on *bool) *string {
	if on == nil {
		return nil
	}
	return new(strconv.FormatBool(*on))
}
