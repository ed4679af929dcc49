//go:build !mage

package main

import "log"

// main lets "go build ./..." link this package. Mage leaves this file out, and writes its own.
func main() { log.Fatal("these are Mage targets; see: go tool mage -l") }
