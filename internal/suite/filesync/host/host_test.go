package host

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

var must = testkit.Must

// open loads a plugin whose sync is the given statements. They see obsidian, vault, and url,
// which is a folder of the remote.
func open(t *testing.T, statements string, remote http.HandlerFunc, options ...func(*Launcher)) (device tool.Device, dir string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it installs and starts Node")
	}
	server := httptest.NewServer(remote)
	t.Cleanup(server.Close)
	plugin, dir := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(plugin, manifestFile), []byte("\ufeff"+`{"id": "test"}`+"\r\n"), 0o644))
	must(t, os.WriteFile(filepath.Join(plugin, mainFile), []byte(`
		const obsidian = require('obsidian');
		module.exports = class extends obsidian.Plugin {
			async onload() {
				const { url } = await this.loadData(), { vault } = this.app;
				this.addCommand({ id: 'sync', callback: async () => { `+statements+` } });
			}
		}`), 0o644))
	d := tool.Definition{Name: "test", Plugin: plugin, Command: "test:sync", Settings: map[string]any{"url": "{remote}"}}
	launcher, err := Find(t.Context(), d, t.Logf)
	must(t, err)
	for _, set := range options {
		set(launcher)
	}
	device, err = launcher.Open(t.Context(), tool.Setup{
		Vault: dir, Scratch: t.TempDir(), Log: t.Output(), Remote: tool.Remote{URL: server.URL + "/run/"},
	})
	must(t, err)
	t.Cleanup(func() { must(t, device.Close()) })
	return device, dir
}

func TestAFaultEndsTheRunEvenIfThePluginCatchesIt(t *testing.T) {
	unreached := func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s %s was sent", r.Method, r.URL) }
	other := httptest.NewServer(http.HandlerFunc(unreached))
	t.Cleanup(other.Close)
	for want, statement := range map[string]string{
		"uses app.metadataCache":           "this.app.metadataCache",
		"uses obsidian.htmlToMarkdown":     "obsidian.htmlToMarkdown('')",
		"uses require('http').get":         "require('http').get(url)",
		"may reach only the run's remote":  "await fetch('" + other.URL + "')",
		"DELETE outside the run's folder":  "await obsidian.requestUrl({ url: url + '../mine', method: 'DELETE' })",
		"../a, which is outside its vault": "await vault.adapter.write('../a', '')",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			device, _ := open(t, "try { "+statement+" } catch {}", unreached)
			_, err := device.Sync(t.Context(), tool.Turn{})
			if _, blamed := errors.AsType[*tool.Failure](err); blamed || err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestARefusedRequestIsThePluginsFailure(t *testing.T) {
	t.Parallel()
	device, _ := open(t, "await obsidian.requestUrl(url)", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
	})
	_, err := device.Sync(t.Context(), tool.Turn{})
	if _, blamed := errors.AsType[*tool.Failure](err); !blamed || !strings.Contains(err.Error(), "status 401") {
		t.Errorf("got %v", err)
	}
}

func TestADialogThatAFailedSyncLeavesOpenIsDismissed(t *testing.T) {
	t.Parallel()
	device, _ := open(t, `
		if (this.dismissed) return;
		const dialog = new obsidian.Modal(this.app).setCloseCallback(() => this.dismissed = true);
		new obsidian.Setting(dialog.contentEl).addButton((button) => button.setButtonText('Stop').setDestructive());
		dialog.open();
		throw new Error('one task failed')`, nil)
	_, err := device.Sync(t.Context(), tool.Turn{})
	if _, blamed := errors.AsType[*tool.Failure](err); !blamed {
		t.Fatalf("got %v", err)
	}
	_, err = device.Sync(t.Context(), tool.Turn{})
	must(t, err)
}

func TestRequestsThatASyncLeavesRunningAreTimedAndShareSixConnections(t *testing.T) {
	t.Parallel()
	const pause = 50 * time.Millisecond
	var done atomic.Int32
	var clients sync.Map
	device, _ := open(t, "for (let i = 0; i < 18; i++) obsidian.requestUrl(url)", func(_ http.ResponseWriter, r *http.Request) {
		clients.Store(r.RemoteAddr, true)
		time.Sleep(pause)
		done.Add(1)
	})
	took, err := device.Sync(t.Context(), tool.Turn{})
	connections := 0
	for range clients.Range {
		connections++
	}
	if err != nil || took < 3*pause || done.Load() != 18 || connections != 6 {
		t.Errorf("%d requests on %d connections in %v, %v", done.Load(), connections, took, err)
	}
}

func TestEditsRaiseTheVaultsEvents(t *testing.T) {
	t.Parallel()
	device, dir := open(t, `
		if (this.heard) return vault.adapter.write('.heard', this.heard.join('; '));
		this.heard = [];
		for (const name of ['create', 'modify', 'rename', 'delete'])
			vault.on(name, (file, old) => this.heard.push([name, old, file.path].filter(Boolean).join(' ')))`, nil)
	_, err := device.Sync(t.Context(), tool.Turn{})
	must(t, err)
	for _, op := range []vault.Op{
		{Kind: vault.MakeFolder, Path: "a"},
		{Kind: vault.CreateNote, Path: "a/n.md", Text: "one"},
		{Kind: vault.Append, Path: "a/n.md", Text: " two"},
		{Kind: vault.MoveFolder, Path: "a", To: "b"},
		{Kind: vault.DeleteFile, Path: "b/n.md"},
	} {
		must(t, device.Apply(t.Context(), op))
	}
	must(t, os.WriteFile(filepath.Join(dir, "on-disk.md"), nil, 0o644))
	_, err = device.Sync(t.Context(), tool.Turn{})
	must(t, err)
	want := "create a; create a/n.md; modify a/n.md; rename a b; rename a/n.md b/n.md; delete b/n.md; create on-disk.md"
	if got := testkit.Read(t, dir, ".heard"); got != want || testkit.Read(t, dir, ".trash/n.md") != "one two" {
		t.Errorf("the plugin heard: %s", got)
	}
}

func TestAnEditDuringASyncIsSeenAtOnce(t *testing.T) {
	t.Parallel()
	var device tool.Device
	device, dir := open(t, `await obsidian.requestUrl(url); await vault.create('seen', String(vault.getFileByPath('typed.md').stat.size))`,
		func(_ http.ResponseWriter, r *http.Request) {
			if err := device.Apply(r.Context(), vault.Op{Kind: vault.CreateNote, Path: "typed.md", Text: "four"}); err != nil {
				t.Error(err)
			}
		})
	_, err := device.Sync(t.Context(), tool.Turn{})
	must(t, err)
	if got := testkit.Read(t, dir, "seen"); got != "4" {
		t.Errorf("the plugin saw %s bytes", got)
	}
}

func TestTheHostKeepsToTheTypings(t *testing.T) {
	t.Parallel()
	device, dir := open(t, `
		const folder = await vault.createFolder('a');
		const note = await vault.create('a/note.md', '', { ctime: 1000 });
		await vault.rename(note, 'a/renamed.md');
		const seen = [note.stat.ctime, (await vault.adapter.stat(note.path)).ctime, this.addCommand({ id: 'other' }).id];
		await vault.adapter.write('a/.hidden', '');
		seen.push(await vault.delete(folder).catch(() => 'refused'), await vault.adapter.exists(note.path));
		await vault.delete(folder, true);
		await vault.create('seen', [...seen, await vault.adapter.exists('a'), obsidian.Platform.isMobile].join(' '))`, nil)
	_, err := device.Sync(t.Context(), tool.Turn{})
	must(t, err)
	if got := testkit.Read(t, dir, "seen"); got != "1000 1000 test:other refused true false false" {
		t.Errorf("the plugin saw: %s", got)
	}
}

func TestThePeakIsThatOfOneSyncAndAPhoneIsTold(t *testing.T) {
	t.Parallel()
	device, dir := open(t, `
		if (this.again) return vault.create('seen', [obsidian.Platform.isPhone, obsidian.Platform.isDesktop, this.app.isMobile].join(' '));
		this.again = true;
		const memory = new ArrayBuffer(300 << 20, { maxByteLength: 300 << 20 });
		new Uint8Array(memory).fill(1);
		memory.resize(0)`, nil, func(l *Launcher) { l.Mobile = true })
	var peaks []int64
	for range 2 {
		_, err := device.Sync(t.Context(), tool.Turn{})
		must(t, err)
		peaks = append(peaks, device.Peak())
	}
	if measured := peaks[0] > 0; measured && peaks[0] < peaks[1]+200<<20 || !measured && goruntime.GOOS == "linux" {
		t.Errorf("a sync that takes 300 MiB and one that takes none have the peaks %v", peaks)
	}
	if got := testkit.Read(t, dir, "seen"); got != "true false true" {
		t.Errorf("the plugin saw: %s", got)
	}
}

func TestAKilledPluginStartsAgainOnWhatItHadCommitted(t *testing.T) {
	t.Parallel()
	ctx, kill := context.WithCancel(t.Context())
	device, dir := open(t, `
		const result = request => new Promise(resolve => { request.onsuccess = () => resolve(request.result) });
		const opening = indexedDB.open('records');
		opening.onupgradeneeded = () => opening.result.createObjectStore('files');
		const db = await result(opening), files = () => db.transaction('files', 'readwrite').objectStore('files');
		const keys = await result(files().getAllKeys());
		if (keys.length) return vault.adapter.write('found', keys + ' ' + localStorage.getItem('note'));
		localStorage.setItem('note', 'kept');
		await result(files().put(1, 'committed'));
		const unfinished = files();
		await result(unfinished.put(2, 'uncommitted'));
		obsidian.requestUrl(url);
		for (;;) await result(unfinished.count())`, func(http.ResponseWriter, *http.Request) { kill() })
	if _, err := device.Sync(ctx, tool.Turn{}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	_, err := device.Sync(t.Context(), tool.Turn{})
	must(t, err)
	if got := testkit.Read(t, dir, "found"); got != "committed kept" {
		t.Errorf("it found: %s", got)
	}
}

func TestTheLockFileNamesNoRegistry(t *testing.T) {
	if lock := testkit.Read(t, "node", "package-lock.json"); strings.Contains(lock, `"resolved"`) {
		t.Error("write it with: npm install --package-lock-only --omit-lockfile-registry-resolved")
	}
}
