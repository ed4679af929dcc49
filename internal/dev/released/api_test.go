// Package released_test holds today's code to what the first release promised: its
// exported names, commands, flags and exit codes. Nothing here may be removed.
// Its Mage targets are tested in magefiles.
package released_test

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/pipeline"
	archiving "github.com/argonbench/argonbench/stages/archive"
	"github.com/argonbench/argonbench/stages/build"
	"github.com/argonbench/argonbench/stages/freeze"
	"github.com/argonbench/argonbench/stages/measure"
	"github.com/argonbench/argonbench/stages/provision"
	"github.com/argonbench/argonbench/stages/report"
	"github.com/argonbench/argonbench/stages/seed"
)

// This file compiles only while each name has its type.

var (
	_ = map[bool]int{false: 0, pipeline.WorkDir == "work": 1} // false would be a repeated key
	_ = []func(string) bool{pipeline.Unfinished}
	_ = []func(string) (*pipeline.Run, error){pipeline.Open}
	_ = []func(string, json.RawMessage) (*pipeline.Run, error){pipeline.Create}
	_ = pipeline.Fixture{Kind: "", Name: "", Place: ""}
	_ = pipeline.Resume{At: time.Time{}, Stage: "", Interrupted: false}
	_ = pipeline.Stage{Name: "", Needs: []string{}, Preparatory: false, Run: func(context.Context) error { return nil }}
)

var _ interface {
	Close() error
	Defer(func() error)
	Enter(pipeline.Fixture) error
	Execute(context.Context, []pipeline.Stage) error
	Finished(string) bool
	Fixtures() []pipeline.Fixture
	ID() string
	Load(string, any) (bool, error)
	Path(...string) string
	Plan() json.RawMessage
	Resumes() []pipeline.Resume
	Save(string, any) error
	Saved(string) bool
	Seal(func() error) error
	StartedAt() time.Time
	Strike(pipeline.Fixture) error
	Work(...string) string
} = (*pipeline.Run)(nil)

var (
	_ = []func(context.Context, string) ([]string, error){archive.CheckChecksums}
	_ = []func(context.Context, string, ...string) error{archive.WriteChecksums}
	_ = archive.Entry{Path: "", Size: int64(0), Executable: false, Symlink: false}
	_ = archive.Contents{Address: "", SourceSHA256: "", Manifest: []archive.File{{Path: "", SHA256: "", Bytes: int64(0)}}}
)

var _ interface {
	Create() (*archive.Writer, error)
	Inspect(context.Context, string) (archive.Contents, error)
	Path(string) string
	Unpack(context.Context, string, string) (archive.Contents, error)
} = archive.Store{Dir: ""}

var _ interface {
	Add(archive.Entry, io.Reader) error
	Commit() (archive.Contents, error)
	Discard()
} = (*archive.Writer)(nil)

var (
	_ = []func(*suite.Run) pipeline.Stage{freeze.Stage, archiving.Stage}
	_ = []func(*suite.Run, suite.Suite) pipeline.Stage{build.Stage, provision.Stage, seed.Stage, measure.Stage, report.Stage}
)
