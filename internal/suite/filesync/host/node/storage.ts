// What a plugin keeps outside its vault: IndexedDB and localStorage. Both live in memory, and
// are written to a file as the process is stopped, so that a plugin that was killed starts
// again on what it had committed.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import 'fake-indexeddb/auto';

type KeyPath = string | string[];
type SavedIndex = { name: string; keyPath: KeyPath; multiEntry: boolean; unique: boolean };
type SavedRecord = { key: IDBValidKey; value: unknown };
type StoreOptions = { name: string; keyPath: KeyPath | null; autoIncrement: boolean };
type SavedStore = StoreOptions & { indexes: SavedIndex[]; records: SavedRecord[] };
type SavedDatabase = { name: string; version: number; stores: SavedStore[] };
type Saved = { databases: SavedDatabase[]; local: [string, string][] };

// The inside of fake-indexeddb. Its public interface is asynchronous, and would let the plugin
// run on while it was being saved.
type RawStore = StoreOptions & {
  rawIndexes: Map<string, SavedIndex>;
  records: { values(): Iterable<SavedRecord> };
};
type RawDatabase = {
  name: string;
  version: number;
  rawObjectStores: Map<string, RawStore>;
  transactions: { _state: string; _rollbackLog: (() => void)[] }[];
};

/** Undoes every open transaction, and saves the rest. The process must end after it. */
export function saveStorage(file: string): void {
  const raw: Map<string, RawDatabase> = Reflect.get(indexedDB, '_databases');
  const databases = [...raw.values()].map(({ name, version, rawObjectStores, transactions }) => {
    for (const open of transactions.filter((t) => t._state !== 'finished')) {
      for (const undo of open._rollbackLog.toReversed()) undo();
    }
    return { name, version, stores: [...rawObjectStores.values()].map(savedStore) };
  });
  writeFileSync(
    file,
    serialize({ databases, local: Object.entries(localStorage) } satisfies Saved),
  );
}

function savedStore({ name, keyPath, autoIncrement, rawIndexes, records }: RawStore): SavedStore {
  const indexes = [...rawIndexes.values()].map(({ name, keyPath, multiEntry, unique }) => {
    return { name, keyPath, multiEntry, unique };
  });
  return { name, keyPath, autoIncrement, indexes, records: [...records.values()] };
}

export async function restoreStorage(file: string): Promise<void> {
  if (!existsSync(file)) return;
  const saved: Saved = deserialize(readFileSync(file));
  for (const [key, value] of saved.local) localStorage.setItem(key, value);
  await Promise.all(saved.databases.filter(({ version }) => version > 0).map(restoreDatabase));
}

function restoreDatabase({ name, version, stores }: SavedDatabase): Promise<void> {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    for (const saved of stores) {
      const store = request.result.createObjectStore(saved.name, saved);
      for (const index of saved.indexes) store.createIndex(index.name, index.keyPath, index);
      for (const { key, value } of saved.records) {
        store.put(value, saved.keyPath === null ? key : undefined);
      }
    }
  };
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result.close());
    request.onerror = () => reject(request.error);
  });
}
