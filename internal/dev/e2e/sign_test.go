package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
)

// keyed returns a shell that reaches no agent of the developer's.
func keyed(t *testing.T) shell {
	t.Helper()
	if _, err := exec.LookPath("ssh-keygen"); err != nil && os.Getenv("CI") == "" {
		t.Skip("OpenSSH is not installed")
	}
	return newShell(t, "SSH_AUTH_SOCK=")
}

func (s shell) using(program string) shell {
	s.program = program
	return s
}

// newKey makes the key NAME, and NAME.signers, which allows it alone.
func (s shell) newKey(name, kind string) {
	s.using("ssh-keygen").run(0, "-q", "-t", kind, "-N", "", "-C", "", "-f", name)
	testkit.Write(s.t, s.dir, name+".signers", "release "+testkit.Read(s.t, s.dir, name+".pub"))
}

func (s shell) stockVerify(dir, signers string) {
	s.t.Helper()
	cmd := exec.Command("ssh-keygen", "-Y", "verify", "-f", s.path(signers), "-I", "release", "-n", "argonbench",
		"-s", filepath.Join(dir, "SHA256SUMS.sig"))
	cmd.Stdin = strings.NewReader(testkit.Read(s.t, dir, "SHA256SUMS"))
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Errorf("ssh-keygen refuses the signature, with %s: %v\n%s", signers, err, out)
	}
}

func TestSignaturesAreThoseOfOpenSSH(t *testing.T) {
	t.Parallel()
	sh, dir := keyed(t), testkit.Format1(t, "workflow")
	for _, kind := range []string{"rsa", "ecdsa", "ed25519"} {
		sh.newKey(kind, kind)
		sh.run(0, "sign", dir, "-key", kind)
		sh.stockVerify(dir, kind+".signers")
		sh.run(0, "verify", dir, "-signers", kind+".signers").says("signed by    release")
	}
	sh.run(0, "verify", dir).says("not checked  who signed it")
	sh.run(1, "verify", dir, "-signers", "rsa.signers").says("is unknown")
	sh.run(2, "verify", dir, "-signers=")

	for namespace, code := range map[string]int{"git": 1, "argonbench": 0} {
		must(t, os.Remove(filepath.Join(dir, "SHA256SUMS.sig")))
		sh.run(1, "verify", dir, "-signers", "rsa.signers").says("not signed")
		sh.using("ssh-keygen").run(0, "-Y", "sign", "-f", "rsa", "-n", namespace, filepath.Join(dir, "SHA256SUMS"))
		sh.run(code, "verify", dir, "-signers", "rsa.signers")
	}

	must(t, os.Remove(filepath.Join(dir, "SHA256SUMS.sig"))) // sign replaces only one that holds
	sh.run(0, "sign", dir, "-key", "rsa")
	testkit.Write(t, dir, "logs/engine.log", "changed")
	sh.run(1, "sign", dir, "-key", "rsa").says("does not verify")
	resum(t, dir)
	sh.run(1, "verify", dir).says("is not what was signed")
}

func TestAnAgentSignsForAKeyWithAPassphraseAndForACertificate(t *testing.T) {
	t.Parallel()
	sh, dir := keyed(t), testkit.Format1(t, "workflow")
	sh.newKey("key", "rsa")
	sh.newKey("authority", "ed25519")
	sh.using("ssh-keygen").run(0, "-s", "authority", "-I", "test", "-n", "release", "key.pub")
	testkit.Replace(t, sh.dir, "authority.signers", "release ", "rel* cert-authority ")

	socket := filepath.Join(scratch, "agent") // a socket's path must be short
	agent := sh.using("ssh-agent").start("-D", "-a", socket)
	t.Cleanup(func() { _ = agent.cmd.Wait() })
	eventually(t, "the agent listens", func() bool { return strings.Contains(agent.output(), socket) })
	helped := sh
	helped.env = []string{"SSH_AUTH_SOCK=" + socket}
	helped.run(1, "sign", dir, "-key", "key.pub").says("does not hold it")
	helped.using("ssh-add").run(0, "key")
	sh.using("ssh-keygen").run(0, "-p", "-P", "", "-N", "a passphrase", "-f", "key")

	sh.run(1, "sign", dir, "-key", "key").says("ssh-add " + sh.path("key"))
	for key, signers := range map[string]string{"key": "key.signers", "key.pub": "key.signers", "key-cert.pub": "authority.signers"} {
		helped.run(0, "sign", dir, "-key", key)
		sh.stockVerify(dir, signers)
		sh.run(0, "verify", dir, "-signers", signers).says("signed by    release")
	}
}

func TestPublishCarriesNoStaleSignature(t *testing.T) {
	t.Parallel()
	sh, dir := keyed(t), testkit.Format1(t, "workflow")
	sh.newKey("key", "ed25519")
	sh.run(0, "sign", dir, "-key", "key")
	published := sh.run(0, "publish", dir).says("was left out").bundle()
	sh.run(1, "verify", published, "-signers", "key.signers").says("not signed")

	// A copy that leaves out nothing more has the same checksums.
	sh.run(0, "sign", published, "-key", "key")
	sh.stockVerify(newShell(t).run(0, "publish", published).bundle(), "key.signers")

	signed := sh.run(0, "publish", testkit.Format1(t, "sync"), "-key", "key", "-without-sources").bundle()
	sh.stockVerify(signed, "key.signers")
	sh.run(0, "verify", signed, "-signers", "key.signers")
}
