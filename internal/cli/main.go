package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/argonbench/argonbench/internal/runner"
)

const (
	// One Ctrl-C can arrive several times, passed on by each process above us.
	echoWindow       = 2 * time.Second
	parentCheckEvery = 100 * time.Millisecond
)

// Main runs a command line as this process, and returns its exit code.
func Main(argv []string) int {
	if runner.IsRebuilt() {
		return runProcess(argv, parentDied())
	}
	if died := mageDied(); died != nil {
		return runProcess(argv, died)
	}
	// Not otherwise: a day-long run under nohup must outlive the shell that started it.
	return runProcess(argv, func() bool { return false })
}

// runProcess stops the command on a signal, or once orphaned says so. A second
// signal ends the process at once; its children follow, and clean does the rest.
func runProcess(argv []string, orphaned func() bool) int {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed stderr must not cut the clean-up short
	defer signal.Stop(signals)

	go func() {
		for ; ctx.Err() == nil; time.Sleep(parentCheckEvery) {
			if orphaned() {
				stop(exitError{143, "interrupted, because the process above this one has ended"})
			}
		}
	}()
	go func() {
		reason := interruption(<-signals)
		stop(reason)
		for first := time.Now(); time.Since(first) < echoWindow; {
			<-signals
		}
		os.Exit(reason.code)
	}()
	return Run(ctx, argv, os.Stdin, os.Stdout, os.Stderr)
}

func interruption(sig os.Signal) exitError {
	if sig == syscall.SIGINT {
		return exitError{130, "interrupted"}
	}
	return exitError{143, "interrupted by a signal (" + sig.String() + ")"}
}

func parentDied() func() bool {
	parent := os.Getppid()
	return func() bool { return os.Getppid() != parent }
}
