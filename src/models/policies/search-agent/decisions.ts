import { perObject } from '../../../core/memo';
import type { Paragraph } from '../../../data/questions';
import { answerMenu } from './answer-menu';
import type { Action, Episode } from './episode';
import { readKey, type Inquiry } from './inquiry';
import type { Menu } from './menu';
import { searchMenu, STOP } from './search-menu';

/** An action takes one or two: which query or none, and then which answer. */
export interface Decision {
  head: 'search' | 'answer';
  menu: Menu;
  /** Options that are not on offer this time. */
  barred: number[];
}

export interface Choice extends Decision {
  option: number;
}

/** Menus kept for each question. An answer menu takes about 25 kB. */
const KEPT = { search: 16, answer: 8 };
const BUILD = { search: searchMenu, answer: answerMenu };
const menusOf = perObject(() => ({ search: new Map<string, Menu>(), answer: new Map<string, Menu>() }));

function menuOf(head: Decision['head'], inquiry: Inquiry, read: Paragraph[]): Menu {
  // In an order of their own, so that a menu never depends on which episode built it.
  const sorted = read.toSorted((a, b) => Number(a.title > b.title) - Number(a.title < b.title));
  const [menus, key] = [menusOf(inquiry)[head], readKey(sorted)];
  const menu = menus.get(key) ?? BUILD[head](inquiry, sorted);
  menus.delete(key);
  menus.set(key, menu);
  if (menus.size > KEPT[head]) menus.delete(menus.keys().next().value as string);
  return menu;
}

/** Undefined once the searches are spent. The agent searches at least once, and never sends a query twice. */
export function searchDecision({ inquiry, searches, read, turns }: Episode): Decision | undefined {
  if (turns.length >= searches) return undefined;
  const menu = menuOf('search', inquiry, read);
  const barred = turns.length === 0 ? [STOP] : turns.map(({ text }) => menu.options.indexOf(text));
  return { head: 'search', menu, barred: barred.filter((option) => option >= 0) };
}

export function answerDecision({ inquiry, read }: Pick<Episode, 'inquiry' | 'read'>): Decision {
  return { head: 'answer', menu: menuOf('answer', inquiry, read), barred: [] };
}

/** The probability of each row, from its logit. */
export function rowProbabilities({ menu, barred }: Decision, logits: Float32Array, temperature = 1): number[] {
  const rows = Array<number>(logits.length).fill(0);
  let [top, total] = [-Infinity, 0];
  for (let row = 0; row < rows.length; row++) {
    rows[row] = barred.includes(menu.optionOf[row]) ? -Infinity : logits[row] / temperature;
    top = Math.max(top, rows[row]);
  }
  for (let row = 0; row < rows.length; row++) total += rows[row] = Math.exp(rows[row] - top);
  for (let row = 0; row < rows.length; row++) rows[row] /= total;
  return rows;
}

export function optionProbabilities({ menu }: Decision, rows: number[]): number[] {
  const options = Array<number>(menu.options.length).fill(0);
  for (let row = 0; row < rows.length; row++) options[menu.optionOf[row]] += rows[row];
  return options;
}

/**
 * The gradient, at each row's logit, of −weight · ln p(option) + kl · KL(reference ‖ p).
 * Menus differ in size, so working this out here spares the device any padding.
 */
export function logitGradient(choice: Choice, rows: number[], weight: number, kl = 0, reference = rows): number[] {
  const { menu, option } = choice;
  const chosen = optionProbabilities(choice, rows)[option] || 1;
  return rows.map(
    (p, row) => weight * (p - (menu.optionOf[row] === option ? p / chosen : 0)) + kl * (p - reference[row]),
  );
}

/** What was chosen for each turn of each episode: [turns][one or two]. */
export type Choices = Map<Episode, Choice[][]>;

/** The action that a turn's choices amount to. */
export function commit(episode: Episode, made: Choice[], noted?: Choices): Action {
  noted?.set(episode, [...(noted.get(episode) ?? []), made]);
  const { head, menu, option } = made[made.length - 1];
  return { name: head === 'search' ? 'Search' : 'Finish', text: menu.options[option] };
}
