// Fetch prints the path of a pinned program, installing it if need be. It is apart from
// argonbench so that it is compiled soon, and can work while argonbench is compiled.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/argonbench/argonbench/internal/sys/install"
)

func main() {
	log.SetFlags(0)
	early := flag.Bool("early", false, "install it for a later command, and leave any error to that")
	flag.Parse()
	if err := fetch(flag.Arg(0), *early); err != nil && !*early {
		log.Fatal(err)
	}
}

func fetch(name string, early bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for _, program := range []install.Program{install.Mongod, install.Mongodump, install.GolangciLint} {
		if program.Name != name {
			continue
		}
		path, err := program.Find(ctx, log.Printf)
		if err == nil && !early {
			fmt.Println(path)
		}
		return err
	}
	return fmt.Errorf("there is no pinned program %q", name)
}
