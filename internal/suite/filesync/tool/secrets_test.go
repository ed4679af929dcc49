package tool

import (
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/sys/secret"
)

func TestAWrittenSecretIsRefusedAndNotRepeated(t *testing.T) {
	t.Setenv("MY_TOKEN", "hunter2-again")
	for _, text := range []string{
		"first_sync = ['tool', '--password=hunter2']",
		"first_sync = ['tool', '--webdav-pass', 'hunter2']",
		"first_sync = ['tool', '--api-key', 'hunter2']",
		"first_sync = ['tool', '--apiKey=hunter2']",
		"first_sync = ['tool', '-u', 'me:hunter2']",
		"first_sync = ['tool', '-ume:hunter2']",
		"first_sync = ['tool', '--user=me:hunter2']",
		"first_sync = ['tool', '--header', 'Authorization: Bearer hunter2']",
		"first_sync = ['tool', '-H', 'X-Api-Key: hunter2']",
		"first_sync = ['tool', '-H', 'Cookie: session=hunter2']",
		"first_sync = ['tool', 'https://me:hunter2@localhost/']",
		"first_sync = ['tool', 'https://localhost/?a=b&access_token=hunter2']",
		"first_sync = ['tool', ':webdav,user=me,pass=hunter2:']",
		`first_sync = ['tool', '--options', '{"clientSecret": "hunter2"}']`,
		"first_sync = ['sh', '-c', 'PASSWORD=hunter2 tool']",
		"first_sync = ['sshpass', '-p', 'hunter2', 'tool']",
		"first_sync = ['tool', 'ghp_hunter2hunter2hunter2']",
		"pass_env = ['MY_TOKEN']\nfirst_sync = ['tool', 'hunter2-again']",
		"pass_env = ['MY_TOKEN=hunter2']",
		"[env]\nURL = 'https://me:hunter2@localhost/'",
		"[env]\nPGPASSWORD = 'hunter2'",
		"[env]\nRCLONE_CRYPT_PASSWORD2 = 'hunter2'",
		"[env]\nRCLONE_CONFIG_REMOTE_HEADERS = '{headers},X-Mine,hunter2'",
		"[env]\nRCLONE_HEADER = 'Authorization: Basic hunter2'",
		"[env]\nAWS_SECRET_ACCESS_KEY = 'hunter2'",
	} {
		_, err := load(t, valid+text)
		if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "pass_env") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestWhatOnlyRefersToASecretIsAccepted(t *testing.T) {
	for _, text := range []string{
		"first_sync = ['tool', '--ask-password=false', '--no-password', '{vault}']",
		"first_sync = ['tool', '--bypass', 'x', '--password-file', 'x', '--sort-key', 'name']",
		"first_sync = ['tool', '--key', './id_ed25519', '--auth', 'basic', '--token-url=http://localhost/']",
		"first_sync = ['tool', '--user', '1000:1000', '-u', '{remote}', '--header', 'Depth: 1']",
		`first_sync = ['sh', '-c', 'tool -H "Authorization: Bearer $TOKEN" -u "$ME:$PW"']`,
		"[env]\nURL = 'https://{user}:{password}@localhost/'",
		"[env]\nTOOL_PASSWORD = '{password}'\nTOOL_HEADERS = '{headers}'\nKEYBOARD = 'us'",
	} {
		if _, err := load(t, valid+text); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestOnlyPassedValuesThatCouldBeSecretsAreHidden(t *testing.T) {
	passed := map[string]string{"VERBOSE": "1", "LEVEL": "info", "ACCOUNT": "hunter2", "PIN": "4711", "KEY": "line one\nline two\n"}
	var d Definition
	for name, value := range passed {
		t.Setenv(name, value)
		d.PassEnv = append(d.PassEnv, name)
	}
	var scrubber secret.Scrubber
	d.HideIn(&scrubber)
	got := scrubber.Redact("info: 11 files of hunter2, PIN=4711, line two")
	if want := "info: 11 files of <redacted>, PIN=<redacted>, <redacted>"; got != want {
		t.Errorf("got %q", got)
	}
}
