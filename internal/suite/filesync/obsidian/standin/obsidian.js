#!/usr/bin/env node
// A stand-in for Obsidian, for tests. It is not Obsidian: it does what the
// documentation and users' reports say that Obsidian does, quirks included.
//
//   obsidian --app ORIGINAL REPLICA     is the app, with two vaults open
//   obsidian vault=NAME COMMAND ...     is its command-line interface
//
// A vault's .obsidian/standin.json says which plugins it has, and what goes wrong.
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
  const remotelySave = {
    isSyncing: false,
    async syncRun() { this.isSyncing = true; sync().finally(() => { this.isSyncing = false }) },
  };
  const syncEngine = {
    context: { requestSync: async () => settings.SyncFails ? { result: 'failed', error: 'quota' } : (await sync(), { result: 'completed' }) },
  };
  let indexed = 0; // the index lags behind the disk
  const app = {
    plugins: { plugins: { 'sync-engine': syncEngine, 'remotely-save': remotelySave } },
    vault: {
      getFiles() { const stale = indexed; indexed = countFiles(dir); return new Array(stale) },
      adapter: {
        append: (name, text) => fs.promises.appendFile(at(name), text),
        mkdir: name => fs.promises.mkdir(at(name)),
        rmdir: (name, recursive) => fs.promises.rm(at(name), { recursive }),
        rename: (from, to) => fs.promises.rename(at(from), at(to)),
      },
    },
  };
  return { dir, at, settings, window: vm.createContext({ app, window: {}, performance, atob, setTimeout }) };
}

function perform(vault, command, args) {
  const later = write => { setTimeout(write, 30); return 'Done.' }; // it writes after it has answered
  const file = vault.at(args.path ?? 'whichever is open.md');
  const plugins = ids => ids?.length ? JSON.stringify(ids.map(id => ({ id, version: '3.0.0' })), null, 2) : 'No plugins found.';
  if (['append', 'delete', 'move'].includes(command) && !fs.existsSync(file)) return `Error: File "${args.path}" not found.`;
  switch (command) {
    case 'version': return '1.12.7 (installer 1.12.7)';
    case 'vault': return vault.dir;
    case 'plugins': return plugins(vault.settings.Installed);
    case 'plugins:enabled': return plugins(vault.settings.Enabled);
    case 'create': return later(() => fs.writeFileSync(file, args.content));
    case 'append': return later(() => fs.writeFileSync(file, fs.readFileSync(file, 'utf8') + ('inline' in args ? '' : '\n') + args.content));
    case 'delete': return later(() => fs.rmSync(file));
    case 'move': return later(() => fs.renameSync(file, vault.at(args.to)));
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

if (process.argv[2] === '--app') {
  const vaults = process.argv.slice(3).map((dir, i) => openVault(dir, i === 0));
  const server = net.createServer(client => client.on('error', () => {}).once('data', request => {
    const out = answer(vaults, JSON.parse(request));
    if (out !== undefined) client.end('Loading updated app package\n' + out + '\n');
  })).listen(0, '127.0.0.1', () => { fs.writeFileSync(portFile, String(server.address().port)); console.log('ready') });
} else {
  const app = net.connect(Number(fs.readFileSync(portFile)), '127.0.0.1');
  app.write(JSON.stringify(process.argv.slice(2)));
  app.pipe(process.stdout); // and exits 0, whatever the app says
}
