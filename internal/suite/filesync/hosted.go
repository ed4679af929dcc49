package filesync

import (
	"context"
	"errors"

	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
)

// hostPlugin returns the launcher of a plugin's definition.
func (b *benchmark) hostPlugin(context.Context, tool.Definition) (tool.Launcher, error) {
	return nil, errors.New("this build has no plugin host")
}
