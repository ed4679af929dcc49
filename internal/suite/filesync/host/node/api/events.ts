import type * as Obsidian from 'obsidian';

type Listener = (...data: never[]) => unknown;

/** A Subscription is what the API calls an EventRef. */
export type Subscription = { source: Events; name: string; listener: Listener; context: unknown };

export class Events implements Obsidian.Events {
  #subscriptions: Subscription[] = [];

  on(name: string, listener: Listener, context?: unknown): Obsidian.EventRef {
    const subscription = { source: this, name, listener, context };
    this.#subscriptions = [...this.#subscriptions, subscription];
    return subscription;
  }

  off(name: string, listener: Listener): void {
    this.#subscriptions = this.#subscriptions.filter(
      (s) => s.name !== name || s.listener !== listener,
    );
  }

  offref(ref: Obsidian.EventRef): void {
    this.#subscriptions = this.#subscriptions.filter((s) => s !== ref);
  }

  trigger(name: string, ...data: unknown[]): void {
    for (const s of this.#subscriptions) if (s.name === name) this.tryTrigger(s, data);
  }

  tryTrigger(ref: Obsidian.EventRef, data: unknown[]): void {
    const { listener, context } = ref as Subscription;
    try {
      Reflect.apply(listener, context, data);
    } catch (error) {
      console.error(error);
    }
  }
}
