// Finds out how the plugin syncs: from a recipe's file, or by one of its commands.

import { commands } from './api/plugin.ts';
import { fault } from './fault.ts';
import type { Recipe } from './recipes/recipe.d.ts';

export function checkRecipe(exported: unknown): Recipe {
  const recipe = exported as Recipe;
  if (typeof recipe.sync !== 'function') {
    throw new Error('the script must set module.exports to an object with a function sync(plugin)');
  }
  return recipe;
}

/** Returns a sync that runs a command, by its id with or without the plugin's before it. */
export function commandSync(id: string): Recipe['sync'] {
  return async (plugin) => {
    const command = commands.get(id) ?? commands.get(id.replace(`${plugin.manifest.id}:`, ''));
    if (!command) {
      const known = [...commands.keys()].join(', ') || 'none';
      fault(`the plugin has no command "${id}"; its commands are: ${known}`);
    }
    const syncing: unknown = command.callback ? command.callback() : command.checkCallback?.(false);
    if (!(syncing instanceof Promise)) {
      fault(
        `the callback of the command "${id}" returns no promise, so the end of a sync cannot be ` +
          'seen: return one, or write a script',
      );
    }
    await syncing;
  };
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Lays one table of settings over another, at every depth. */
export function overlay(under: unknown, over: unknown): unknown {
  if (!isTable(under) || !isTable(over)) return over ?? under;
  const laid = Object.entries(over).map(([key, value]) => [key, overlay(under[key], value)]);
  return { ...under, ...Object.fromEntries(laid) };
}
