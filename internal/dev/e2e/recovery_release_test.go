package e2e

import (
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/suite/recovery"
)

// The binary here is a stand-in, which serves Argon's routes over the baseline.
func TestRecoveryOverRESTWithAStandIn(t *testing.T) {
	t.Parallel()
	mongo := testkit.Deployment(t, "--setParameter", "transactionLifetimeLimitSeconds=2") // a kill may leave one open
	for _, theirs := range []string{"argon_wal", "argon_br_theirs"} {
		_, err := mongo.Client.Database(theirs).Collection("kept").InsertOne(t.Context(), bson.M{})
		must(t, err)
	}
	before := testkit.Databases(t, mongo)
	sh := newShell(t, "MONGODB_URI="+mongo.URI.Reveal(), "ARGON_API_TOKEN=theirs")
	standIn := buildReleaseStandIn(t)
	hash := frozen.SHA256([]byte(testkit.Read(t, "", standIn)))
	testkit.Write(t, sh.dir, "sums", "\ufeff"+strings.Repeat("0", 64)+"  other\r\n\r\n"+strings.ToUpper(hash)+" *dist/argon-standin\r\n")

	dir := sh.run(0, "recovery", "-binary", standIn, "-version=v2.1.2", "-checksums=sums", "-duration-seconds=1", "-kills=2", "-rate=200").bundle()
	if s := readJSON[recovery.Summary](t, dir, recovery.SummaryFile); s.Version != "2.1.2" || s.BinarySHA256 != hash || !s.Complete || s.Writes < 12 {
		t.Errorf("recovery.json is %+v", s)
	}
	contains(t, testkit.Read(t, dir, "logs/engine.log"), "stand-in connecting")
	holdsNone(t, dir, sh.dir, standIn)

	sh.run(2, "reproduce", dir).says("give -binary PATH", hash)
	again := sh.run(0, "reproduce", dir, "-binary", standIn).says("byte-identical to the original's").bundle()
	if a, b := readJSON[recovery.Result](t, dir, "raw.json"), readJSON[recovery.Result](t, again, "raw.json"); a.Config != b.Config {
		t.Errorf("%+v was reproduced as %+v", a.Config, b.Config)
	}
	sh.run(0, "publish", again)
	if after := testkit.Databases(t, mongo); !slices.Equal(after, before) {
		t.Errorf("the databases were %v, and are %v", before, after)
	}
}

// scriptAsRelease writes a binary, and returns the command line that would measure it.
func scriptAsRelease(sh shell, script string) []string {
	must(sh.t, os.WriteFile(sh.path("argon"), []byte(script), 0o644))
	return []string{"recovery", "-binary=argon", "-version=2.1.2", "-sha256=" + frozen.SHA256([]byte(script)), "-duration-seconds=1"}
}

const saysVersion = "#!/bin/sh\n[ \"$1\" = --version ] && echo argon version 2.1.2 && exit\n"

func TestAReleaseWithTheWrongHashIsNeverRun(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	args := scriptAsRelease(sh, "#!/bin/sh\n: > '"+sh.path("ran")+"'\n")
	sh.run(1, append(args, "-sha256="+strings.Repeat("a", 64))...).says("wrong hash", "was not run")
	if exists(sh.path("ran")) || exists(sh.path("results")) {
		t.Error("the binary ran, or the run left a directory")
	}
	sh.run(1, args...).says("printed no version")
	if !exists(sh.path("ran")) {
		t.Error("the binary leaves no mark when it does run, so this test shows nothing")
	}
}

func TestAReleaseIsHashedAgainOnResume(t *testing.T) {
	t.Parallel()
	sh := sharingShell(t)
	sh.run(1, append(scriptAsRelease(sh, saysVersion+"exit 3"), "-results=out")...).says("will not start", "-resume")
	testkit.Replace(t, sh.path("out"), "work/release/argon", "exit 3", ": > '"+sh.path("ran")+"'")
	must(t, os.Chmod(sh.path("out/work/release/argon"), 0o700))
	sh.run(1, "recovery", "-resume=out").says("wrong hash", "was not run")
	if exists(sh.path("ran")) {
		t.Error("a binary ran that was not the one checked")
	}
}

func TestAReleaseThatCannotBeMeasured(t *testing.T) {
	t.Parallel()
	for script, complaints := range map[string][]string{
		"#!/bin/sh\necho argon version 2.1.20\n":    {"wrong version", "it is 2.1.20, and -version says 2.1.2"},
		"no program":                                {"will not start", "for this platform"},
		saysVersion + "echo no license >&2; exit 3": {"will not start", "exit status 3", "no license"},
	} {
		sh := sharingShell(t)
		sh.run(1, scriptAsRelease(sh, script)...).says(complaints...)
	}
}

func TestAPortInUseIsLeftAlone(t *testing.T) {
	t.Parallel()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer listener.Close()
	sh, port := sharingShell(t), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	sh.run(1, append(scriptAsRelease(sh, saysVersion), "-port", port)...).says("port " + port + " is in use")
	demandNoCaller(t, listener)
}

func TestAPortTakenAfterItsCheckIsLeftAlone(t *testing.T) {
	t.Parallel()
	sh := sharingShell(t)
	noted, taken := sh.path("port"), sh.path("taken")
	run := sh.start(scriptAsRelease(sh, saysVersion+
		"echo $5 > '"+noted+".new'; mv '"+noted+".new' '"+noted+"'\nuntil [ -e '"+taken+"' ]; do sleep 0.1; done; sleep 0.3; exit 1\n")...)
	listener := takePort(sh)
	run.wait(1).says("will not start", "is in use")
	demandNoCaller(t, listener)
}

func demandNoCaller(t *testing.T, listener *net.TCPListener) {
	t.Helper()
	must(t, listener.SetDeadline(time.Now().Add(100*time.Millisecond)))
	if _, err := listener.Accept(); err == nil {
		t.Error("the run connected to a listener that was not its own child")
	}
}
