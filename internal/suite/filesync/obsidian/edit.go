package obsidian

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// Apply edits through the app, so that plugins hear of the change as they
// would of a person's. It implements vault.Editor.
func (v *Vault) Apply(ctx context.Context, op vault.Op) error {
	// An edit that got no answer may still have been made. It is never sent
	// again: a second append would pass for the tool's mistake.
	if err := v.send(ctx, op); err != nil && !errors.Is(err, errNoAnswer) {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, v.patience, fmt.Errorf("it did not show on disk within %v of asking Obsidian", v.patience))
	defer cancel()
	return poll(ctx, func() (bool, error) { return vault.Disk(v.dir).Shows(op), nil })
}

func (v *Vault) send(ctx context.Context, op vault.Op) (err error) {
	// Without path=, a command acts on whichever file is open.
	path, content := "path="+op.Path, "content="+strings.ReplaceAll(op.Text, "\n", `\n`)
	switch {
	case op.Kind == vault.CreateNote:
		_, err = v.call(ctx, "create", path, content, "overwrite")
	case op.Kind == vault.Append && v.isText(op.Path):
		_, err = v.call(ctx, "append", path, content, "inline")
	case op.Kind == vault.DeleteFile:
		_, err = v.call(ctx, "delete", path)
	case op.Kind == vault.MoveFile:
		_, err = v.call(ctx, "move", path, "to="+op.To)
	default:
		ctx, cancel := context.WithTimeoutCause(ctx, (attempts+1)*v.patience, errNoAnswer) // the job may never end
		defer cancel()
		_, err = v.run(ctx, "await app.vault.adapter."+adapterCall(op))
	}
	return err
}

// isText reports whether a note would survive being read and saved as text,
// which a generated one may not.
func (v *Vault) isText(name string) bool {
	data, err := os.ReadFile(filepath.Join(v.dir, name))
	return err == nil && utf8.Valid(data)
}

// adapterCall does what the interface has no command for.
func adapterCall(op vault.Op) string {
	switch op.Kind {
	case vault.Append:
		return fmt.Sprintf("append(%s, %s)", literal(op.Path), literal(op.Text))
	case vault.MakeFolder:
		return fmt.Sprintf("mkdir(%s)", literal(op.Path))
	case vault.DeleteFolder:
		return fmt.Sprintf("rmdir(%s, true)", literal(op.Path))
	default:
		return fmt.Sprintf("rename(%s, %s)", literal(op.Path), literal(op.To))
	}
}

// literal writes ASCII text as JavaScript with no backslash, which the
// interface would expand.
func literal(text string) string {
	return "atob('" + base64.StdEncoding.EncodeToString([]byte(text)) + "')"
}
