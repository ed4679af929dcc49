package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/search"
	"github.com/argonbench/argonbench/internal/suite"
)

// operations lists those that an engine may lack.
func operations() []protocol.Ability {
	return []protocol.Ability{protocol.CanDiff, protocol.CanMerge, protocol.CanUndo, protocol.CanReset, protocol.CanCollect}
}

func names(operations []protocol.Ability) (words []string) {
	for _, operation := range operations {
		words = append(words, string(operation))
	}
	return words
}

// A searcher tries programs on one engine, and keeps count.
type searcher struct {
	search.Search[step]
	run *suite.Run
	// The steps of these operations are left out. The first program shows which the engine lacks.
	untimed, lacking []protocol.Ability
	mode             mode
	firstMissEnds    bool

	counting sync.Mutex // guards lacking and the rest
	tried    Search
	hangs    int
}

func newSearcher(run *suite.Run, side bundle.Side, shrink time.Duration) *searcher {
	s := &searcher{run: run, tried: Search{Steps: map[string]int{}}}
	s.Shrink, s.Simpler = shrink, simpler
	s.Play = func(ctx context.Context, steps []step) (*search.Miss[step], error) {
		o, err := play(ctx, run, side, steps, s.mode)
		s.counting.Lock()
		defer s.counting.Unlock()
		if o.miss != nil && o.took > patience {
			s.hangs++
		}
		s.lacking, s.tried.Lacking = o.lacking, names(o.lacking)
		s.tried.Programs++
		for _, taken := range o.taken {
			s.tried.Steps[taken.verb]++
		}
		run.Progress.Statusf("auditing the %s: %s", side, page.Plural(s.tried.total(), "step"))
		return o.missed(), err
	}
	s.Feasible = func(steps []step) []step {
		w := newWorld(s.mode == lenient, nil)
		if steps = w.feasible(steps...); !w.imported() {
			return nil
		}
		return steps
	}
	announced := 0
	s.Found = func(miss search.Miss[step]) {
		if announced == len(s.Misses) && shrink > 0 {
			announced++
			run.Progress.Logf("audit     miss %d, at `%.60s`; cutting it down", announced, miss.Steps[len(miss.Steps)-1])
		}
		_ = run.KeepIfWrong(miss.Failure()) // now, in case this process is killed; the stage does it again
	}
	return s
}

// over ends the enumeration also for an engine that keeps hanging, since each hang takes minutes.
func (s *searcher) over() bool {
	s.counting.Lock()
	defer s.counting.Unlock()
	return s.Full() || s.hangs >= 8 || s.firstMissEnds && len(s.Misses) > 0
}

func (s *searcher) without() []protocol.Ability { return slices.Concat(s.untimed, s.lacking) }

// report returns every miss with its steps, and then the error that ended the search.
func (s *searcher) report(err error) error {
	return errors.Join(s.Report(s.run.Path(), s.run.Scrubber.Portable), err)
}

func (s *searcher) replay(ctx context.Context, steps program) error {
	s.mode = lenient
	agreed, err := s.Try(ctx, steps)
	if agreed && slices.ContainsFunc(steps, func(taken step) bool { return slices.Contains(s.lacking, verbs[taken.verb].needs) }) {
		return fmt.Errorf("the steps need operations that this engine lacks: %s", strings.Join(s.tried.Lacking, ", "))
	}
	return err
}

// tryFixed tries the core, and then the tables of whatever operations there are beside it.
func (s *searcher) tryFixed(ctx context.Context) error {
	if _, err := s.Try(ctx, mustParse(coreText)); err != nil {
		return err
	}
	s.mode = brisk
	_, err := s.tryEach(ctx, tables(s.without()), search.Longest)
	return err
}

// tryOrders gives each sequence of moves a program of its own, so that a miss in one hides no other.
func (s *searcher) tryOrders(ctx context.Context, all [][]move, limit time.Duration) (Coverage, error) {
	var programs []program
	for _, sequence := range all {
		one := newScript(s.without())
		one.inOrder(sequence)
		programs = append(programs, one.steps)
	}
	tried, err := s.tryEach(ctx, programs, limit)
	return Coverage{tried, len(all)}, err
}

// tryEach tries programs until the time is up, and says how many. It runs a few at once,
// since one alone leaves most of a machine idle.
func (s *searcher) tryEach(ctx context.Context, programs []program, limit time.Duration) (tried int, err error) {
	const together = 4
	began := time.Now()
	var noting sync.Mutex // guards the misses, and holds new programs back while one is cut down
	group, playing := errgroup.WithContext(ctx)
	group.SetLimit(together)
	for _, steps := range programs {
		noting.Lock()
		ended := s.over() || time.Since(began) > limit || playing.Err() != nil
		noting.Unlock()
		if ended {
			break
		}
		tried++
		group.Go(func() error {
			miss, err := s.Play(playing, steps)
			noting.Lock()
			defer noting.Unlock()
			if err != nil || miss == nil || s.Full() {
				return err // a miss that comes with an error is MongoDB's, or an interruption's
			}
			return s.Note(playing, *miss)
		})
	}
	return tried, cmp.Or(group.Wait(), context.Cause(ctx))
}

// tryAll goes on to the pairs, to the triples in the seed's order, and then to random programs.
func (s *searcher) tryAll(ctx context.Context, c Config) (err error) {
	if err := s.tryFixed(ctx); err != nil {
		return err
	}
	if s.tried.Pairs, err = s.tryOrders(ctx, orders(2, s.without()), search.Longest); err != nil {
		return err
	}
	triples := orders(3, s.without())
	rand.New(rand.NewPCG(c.Seed, 0)).Shuffle(len(triples), func(i, j int) { triples[i], triples[j] = triples[j], triples[i] })
	began, forTriples := time.Now(), c.Duration/2
	if c.EveryTriple {
		forTriples = search.Longest
	}
	if s.tried.Triples, err = s.tryOrders(ctx, triples, forTriples); err != nil {
		return err
	}
	if !c.EveryTriple {
		c.Duration -= time.Since(began)
	}
	s.mode = thorough
	s.tried.Random, err = s.Random(ctx, c.Seed, c.Duration, randomProgram)
	return err
}
