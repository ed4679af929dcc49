package calibrate

import (
	"context"
	"fmt"
	"slices"

	"github.com/argonbench/argonbench/internal/study/bisect"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// revisions commits one revision for each slowdown of a fork, in percent.
func (s *session) revisions(ctx context.Context, percents []float64) (hashes []string, err error) {
	for _, percent := range percents {
		hash, err := s.repo.commit(ctx, "fork", percent)
		if err != nil {
			return nil, err
		}
		hashes = append(hashes, hash)
	}
	return hashes, nil
}

func (s *session) bisect(ctx context.Context) (outcome, error) {
	const commits, culprit = 16, 10
	percents := make([]float64, commits)
	for i := culprit; i < commits; i++ {
		percents[i] = plantedPercent
	}
	hashes, err := s.revisions(ctx, percents)
	if err != nil {
		return outcome{}, err
	}
	r, took, err := command[bisect.Result](ctx, s, "bisect", "bisect.json", s.binary,
		"bisect", "-engine", s.repo.dir, "-good", hashes[0], "-bad", hashes[commits-1], "-metric", workflow.Fork)
	if err != nil {
		return outcome{}, err
	}
	var named []int
	for _, commit := range r.Suspects {
		named = append(named, slices.Index(hashes, commit.Hash)+1)
	}
	text := fmt.Sprintf("planted at commit %d; named %v in %d steps and %.0f s", culprit+1, named, len(r.Steps), took.Seconds())
	fmt.Fprintf(s.out, "%-16s %s\n", "bisect", text)
	return outcome{text, slices.Equal(named, []int{culprit + 1})}, nil
}
