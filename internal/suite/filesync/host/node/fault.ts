// A fault is something that the plugin asked for and the host cannot give. It ends the run
// even if the plugin catches the exception, because whatever it did next is not what it
// would have done in Obsidian.

let report: (message: string) => void = () => {};

export function onFault(listener: (message: string) => void): void {
  report = listener;
}

export function fault(message: string): never {
  const error = new Error(message);
  console.error(error.stack);
  report(message);
  throw error;
}

export function missing(api: string): never {
  return fault(`the plugin uses ${api}, which the headless host lacks`);
}

/** Names that promises, JSON and utility libraries look for on any object. */
const probes = new Set([
  'then',
  'toJSON',
  'length',
  'nodeType',
  'inspect',
  '__esModule',
  'default',
]);

function getOr(answer: (name: string) => unknown): ProxyHandler<object>['get'] {
  return (known, name, receiver) =>
    typeof name === 'symbol' || name in known || probes.has(name)
      ? Reflect.get(known, name, receiver)
      : answer(name);
}

/**
 * Returns a prototype that inherits from base, and answers for every name that base lacks.
 * Bundlers copy a module onto a new object with the same prototype, so this outlives the copy.
 */
export function fallback(base: object, answer: (name: string) => unknown): object {
  return new Proxy(Object.create(base), { get: getOr(answer) });
}

/** Makes it a fault to read what an object lacks. */
export function strict<T extends object>(label: string, object: T): T {
  const lacks = (name: string) => missing(`${label}.${name}`);
  return Object.setPrototypeOf(object, fallback(Object.getPrototypeOf(object), lacks));
}

/**
 * Returns a placeholder for a class, function or module that the host lacks. A plugin may
 * import it, and extend it for a dialog that never opens. Any other use is a fault.
 */
export function absent(api: string): unknown {
  const lacks = (name: string) => missing(`${api}.${name}`);
  return new Proxy(function placeholder() {}, {
    apply: () => missing(api),
    construct: () => missing(api),
    get: getOr(lacks),
    getPrototypeOf: () => fallback(Function.prototype, lacks),
  });
}
