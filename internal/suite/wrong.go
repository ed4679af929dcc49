package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/pipeline"
)

// A WrongAnswer is proof that what is being measured broke a promise. It is the
// only error that is final: a dead mongod, a full disk or a signal can be resumed.
type WrongAnswer struct {
	What            string // what was checked
	Expected, Found string
}

func (w *WrongAnswer) Error() string {
	return fmt.Sprintf("gate missed: %s: expected %s, found %s", w.What, w.Expected, w.Found)
}

// Wrong returns a WrongAnswer, with the two values printed as by %v.
func Wrong(what string, expected, found any) error {
	return &WrongAnswer{what, fmt.Sprint(expected), fmt.Sprint(found)}
}

// IsWrong reports whether err holds a WrongAnswer.
func IsWrong(err error) bool {
	_, wrong := errors.AsType[*WrongAnswer](err)
	return wrong
}

const failureKey = "failure"

// FailForGood records a failed check that no resume may try again.
func (r *Run) FailForGood(reason string) error { return r.Save(failureKey, reason) }

// KeepIfWrong makes the run's failure final if err holds a WrongAnswer, and returns err.
func (r *Run) KeepIfWrong(err error) error {
	if IsWrong(err) {
		return errors.Join(err, r.FailForGood(r.Scrubber.Portable(err.Error())))
	}
	return err
}

// CheckNotFailed returns an error if the run in dir has met a wrong answer, in any process.
// The directory may be a stranger's, so it is read within the limits of bundle.ReadJSON.
func CheckNotFailed(dir string) error {
	var reason string
	if err := bundle.ReadJSON(dir, path.Join(pipeline.WorkDir, failureKey+".json"), &reason); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return fmt.Errorf("this run has failed a check, which is final: start a new one. The failure was:\n%s", reason)
}
