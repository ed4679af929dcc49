package e2e

import (
	"net"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
)

// slowToBind names the first port that it is given, and waits until that has been taken.
const slowToBind = `#!/bin/sh
for word; do [ "$last" = --port ] && port=$word; last=$word; done
[ -e taken ] || { echo "$port" >naming && mv naming port; }
until [ -e taken ]; do sleep 0.05; done
exec "$REAL_MONGOD" "$@"
`

func TestMongodMovesOnFromAPortTakenAsItStarts(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "REAL_MONGOD="+testkit.Mongod(t))
	must(t, os.WriteFile(sh.path("mongod"), []byte(slowToBind), 0o755))
	run := sh.start("smoke", "-audit=false", "-mongod", sh.path("mongod"))
	stranger := takePort(sh)
	contains(t, testkit.Read(t, run.wait(0).bundle(), "logs/mongod.log"), "Address already in use")
	demandNoCaller(t, stranger)
}

// takePort listens on the port that a child names in the file "port", and tells it so with the file "taken".
func takePort(sh shell) *net.TCPListener {
	t := sh.t
	t.Helper()
	eventually(t, "the child has been given its port", func() bool { return exists(sh.path("port")) })
	port, err := strconv.Atoi(strings.TrimSpace(testkit.Read(t, sh.dir, "port")))
	must(t, err)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	testkit.Write(t, sh.dir, "taken", "")
	return listener
}
