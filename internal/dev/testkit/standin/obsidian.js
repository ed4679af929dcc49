// A stand-in for Obsidian, for tests. It is not Obsidian: it does what the
// documentation and users' reports say that Obsidian does, quirks included.
//
// This is the app. Its arguments are the two vaults that it has open, and obsidian.sh is its command.
// A vault's .obsidian/standin.json says which plugins it has, and what goes wrong.
const { EventEmitter } = require('events');
const fs = require('fs'), net = require('net'), path = require('path'), vm = require('vm');

const home = __dirname, remote = path.join(home, 'remote'), portFile = path.join(home, 'port');
const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));
const visible = dir => fs.readdirSync(dir, { withFileTypes: true }).filter(e => !e.name.startsWith('.'));
const countFiles = dir => visible(dir).reduce((n, e) => n + (e.isDirectory() ? countFiles(path.join(dir, e.name)) : 1), 0);

function mirror(from, to) {
  fs.mkdirSync(to, { recursive: true });
  for (const e of visible(to)) fs.rmSync(path.join(to, e.name), { recursive: true });
  for (const e of visible(from)) fs.cpSync(path.join(from, e.name), path.join(to, e.name), { recursive: true });
}

function openVault(dir, isOriginal) {
  const settings = JSON.parse(fs.readFileSync(path.join(dir, '.obsidian', 'standin.json')));
  const at = name => path.join(dir, name);
  const sync = async () => { await sleep(30); isOriginal ? mirror(dir, remote) : mirror(remote, dir) };
  const remoteFolder = settings.DefaultFolders ? undefined : 'shared';
  const remotelySave = {
    isSyncing: false,
    settings: { serviceType: 'webdav', webdav: { remoteBaseDir: remoteFolder } },
    updateLastSyncMsg() {},
    async syncRun(trigger) { // it resolves even if it fails
      await sync();
      this.updateLastSyncMsg(trigger, 'not_syncing', ...settings.SyncFails ? [null, 1] : [1, null]);
    },
  };
  const events = new EventEmitter().setMaxListeners(0);
  const syncEngine = {
    settings: {
      realtimeSync: { enabled: false, value: 20 },
      remoteFs: 'webdav',
      modules: { webdav: { baseDirectory: `${remoteFolder ?? path.basename(dir)}/` } },
    },
    context: {
      on: (name, listener) => (events.on(name, listener), () => events.off(name, listener)),
      async requestSync(trigger) {
        fs.appendFileSync(at('.obsidian/triggers'), trigger + '\n');
        events.emit('syncStarted');
        await sync();
        const outcome = settings.SyncFails ? { result: 'failed', error: 'quota' } : { result: 'completed' };
        events.emit('syncTerminated', outcome);
        return outcome;
      },
    },
  };
  const edit = change => async (name, other) => {
    await sleep(30); // it writes after eval has answered
    change(at(name), other);
    const { enabled, value } = syncEngine.settings.realtimeSync;
    if (enabled) setTimeout(syncEngine.context.requestSync, value, 'realtime');
  };
  let indexed = 0; // the index lags behind the disk
  const app = {
    plugins: { plugins: { 'sync-engine': syncEngine, 'remotely-save': remotelySave } },
    vault: {
      getFiles() { const stale = indexed; indexed = countFiles(dir); return new Array(stale) },
      getName: () => path.basename(dir),
      create: edit((file, text) => fs.writeFileSync(file, text, { flag: 'wx' })),
      createFolder: edit(folder => fs.mkdirSync(folder)),
      adapter: {
        append: edit((file, text) => fs.appendFileSync(file, text)),
        rename: edit((from, to) => fs.renameSync(from, at(to))),
        trashLocal: edit(from => {
          fs.mkdirSync(at('.trash'), { recursive: true });
          fs.renameSync(from, at('.trash/' + path.basename(from)));
        }),
      },
    },
  };
  remotelySave.app = app;
  return { dir, settings, window: vm.createContext({ app, window: {}, performance, atob, setTimeout }) };
}

function perform(vault, command, args) {
  const plugins = ids => ids?.length ? JSON.stringify(ids.map(id => ({ id, version: '3.0.0' })), null, 2) : 'No plugins found.';
  switch (command) {
    case 'version': return '1.12.7 (installer 1.12.7)';
    case 'vault': return vault.dir;
    case 'plugins': return plugins(vault.settings.Installed);
    case 'plugins:enabled': return plugins(vault.settings.Enabled);
    case 'eval': return '=> ' + vm.runInContext(args.code, vault.window); // it does not await
    default: return `Error: Command "${command}" not found.`;
  }
}

function answer(vaults, [first, command, ...rest]) {
  const vault = vaults.find(v => first === 'vault=' + path.basename(v.dir));
  if (!vault) return 'Vault not found.';
  if (vault.settings.Disabled) return 'Command line interface is not enabled.';
  const expand = text => text.replaceAll('\\n', '\n').replaceAll('\\t', '\t');
  const args = Object.fromEntries(rest.map(arg => /^([^=]*)=?(.*)$/s.exec(expand(arg)).slice(1)));
  let out;
  try { out = perform(vault, command, args) } catch (e) { out = 'Error: ' + e.message }
  const silent = vault.settings.SilentOnce ?? [];
  if (!silent.includes(command)) return out;
  silent.splice(silent.indexOf(command), 1); // it did the work, and never answers
}

const vaults = process.argv.slice(2).map((dir, i) => openVault(dir, i === 0));
const server = net.createServer(client => {
  let request = '';
  client.setEncoding('utf8').on('error', () => {}).on('data', more => {
    request += more;
    const [count, ...args] = request.split('\0').slice(0, -1);
    if (args.length !== Number(count)) return;
    const out = answer(vaults, args);
    if (out !== undefined) client.end('Loading updated app package\n' + out + '\n');
  });
}).listen(0, '127.0.0.1', () => { fs.writeFileSync(portFile, server.address().port + '\n'); console.log('ready') });
