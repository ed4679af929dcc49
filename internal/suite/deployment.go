package suite

import (
	"context"
	"errors"

	"github.com/argonbench/argonbench/internal/mongodb"
)

// While is the deployment's While, but a wrong answer is final, and no failure of MongoDB hides it.
func (r *Run) While(ctx context.Context, d *mongodb.Deployment, do func(context.Context) error) error {
	var own error
	err := d.While(ctx, func(ctx context.Context) error {
		own = r.KeepIfWrong(do(ctx))
		return own
	})
	if IsWrong(own) && !IsWrong(err) {
		return errors.Join(own, err)
	}
	return err
}

// MakeRoom has mongod close the files of what has been dropped, if it holds too many. No engine
// may be in a call meanwhile, so it first waits for the programs that Admit has let in.
func (r *Run) MakeRoom(ctx context.Context, d *mongodb.Deployment) error {
	if !d.Crowded(ctx) {
		return nil
	}
	r.room.Lock()
	defer r.room.Unlock()
	if !d.Crowded(ctx) {
		return nil
	}
	r.Progress.Statusf("waiting for MongoDB to close the files of dropped collections")
	return d.FreeFiles(ctx)
}

// Admit makes room for one of several programs that run at once. It must call leave when its engine has ended.
func (r *Run) Admit(ctx context.Context) (leave func(), err error) {
	if err := r.MakeRoom(ctx, r.Mongo); err != nil {
		return nil, err
	}
	r.room.RLock()
	return r.room.RUnlock, nil
}
