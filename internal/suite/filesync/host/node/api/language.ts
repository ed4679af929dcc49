// What Obsidian adds to JavaScript's own objects.

type Additions<T> = Partial<Omit<T, keyof typeof Object.prototype>>;

/** Adds methods as the language does its own: a for-in loop does not see them. */
export function extend<T extends object>(target: T, methods: Additions<T> & ThisType<T>): void {
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}

export function extendLanguage(): void {
  extend(Object, {
    isEmpty: (object) => Object.keys(object).length === 0,
    each: (object, visit, context) =>
      Object.entries(object).every(([key, value]) => visit.call(context, value, key) !== false),
  });
  extend(Array, { combine: (arrays) => arrays.flat() });
  extend<unknown[]>(Array.prototype, {
    first() {
      return this[0];
    },
    last() {
      return this.at(-1);
    },
    contains: Array.prototype.includes,
    remove(target) {
      for (let i = this.length - 1; i >= 0; i--) if (this[i] === target) this.splice(i, 1);
    },
    shuffle() {
      for (let i = this.length - 1; i > 0; i--) {
        const j = Math.floor(Math.random() * (i + 1));
        [this[i], this[j]] = [this[j], this[i]];
      }
      return this;
    },
    unique() {
      return [...new Set(this)];
    },
  });
  extend(Math, {
    clamp: (value, min, max) => Math.min(Math.max(value, min), max),
    square: (value) => value * value,
  });
  extend(String, { isString: (value): value is string => typeof value === 'string' });
  extend(String.prototype, {
    contains: String.prototype.includes,
    format(...args) {
      return this.replace(/{(\d+)}/g, (mark, n) => args[n] ?? mark);
    },
  });
  extend(Number, { isNumber: (value): value is number => typeof value === 'number' });
  extend(globalThis, {
    isBoolean: (value): value is boolean => typeof value === 'boolean',
    sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
    nextFrame: () => new Promise((resolve) => requestAnimationFrame(() => resolve())),
    ready: (run) => run(),
  });
}
