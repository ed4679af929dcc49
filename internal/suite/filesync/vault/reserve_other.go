//go:build !linux

package vault

import "os"

func reserve(*os.File, int64) {}
