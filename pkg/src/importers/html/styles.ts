/** The cascade, for the few properties that change what a text says. */
import type { Document, Element } from "domhandler";
import { findAll, textContent } from "domutils";
import { loaded } from "../faults";
import { overLimit } from "../limits";
import type { Pace } from "../pace";
import { allNamed } from "../tree";
import { declared, isForScreen, keyOf, type Rule, rulesOf, specificityOf } from "./css";

/** Each with its names, and the values that matter. Any other value only undoes those. */
const PROPERTIES = {
  decoration: [/^text-decoration(-line)?$/, /line-through/],
  display: [/^display$/, /^none$/],
  visibility: [/^visibility$/, /^(hidden|collapse)$/],
  alignment: [/^vertical-align$/, /^(super|sub|(text-)?top|-?[0.]*[1-9].*)$/],
  top: [/^top$/, /^-?(0?\.\d*[1-9]|[1-9](?!\d))/],
} satisfies Record<string, [RegExp, RegExp]>;
type Property = keyof typeof PROPERTIES;

/** The names that CSS frameworks give the rule, whose sheets a saved page does not hold. */
const FRAMEWORKS = `.line-through, .text-line-through, .text-decoration-line-through, .strike,
  .strikethrough, .strike-through, .strikeout, .strike-out { text-decoration: line-through }`;
const [INLINE, IMPORTANT] = [1e6, 2e6];
const MAX_TRIALS = 50_000_000;

interface Declaration {
  value: string;
  /** Of two, the greater wins. The fraction is its place in the sheet. */
  weight: number;
}

/** The value of a property on an element itself, if it is one that matters. */
export type Styles = (element: Element, property: Property) => string | undefined;

export async function stylesOf(page: Document, linked: string, pace: Pace): Promise<Styles> {
  const own = allNamed(page, "style").filter(({ attribs }) => isForScreen(attribs.media));
  const rules = [FRAMEWORKS, linked, ...own.map(textContent)].flatMap(rulesOf);
  const keys = rules.map(({ selector }) => keyOf(selector));
  const byKey = elementsByKey(page, keys);
  const live = rules
    .map((rule, i) => ({ ...rule, candidates: byKey.get(keys[i]!)! }))
    .filter(({ candidates }) => candidates.length > 0);
  const winners = new Map<string, Map<Element, Declaration>>();
  for (const [property, patterns] of Object.entries(PROPERTIES)) {
    winners.set(property, await cascade(live, patterns, pace));
  }

  return (element, property) => {
    const [name, matters] = PROPERTIES[property];
    const ruled = winners.get(property)!.get(element);
    const inline = element.attribs.style && declared(element.attribs.style, name);
    const isInline = inline && weightOf(inline, INLINE) > (ruled?.weight ?? 0);
    const value = isInline ? inline.value : ruled?.value;
    return value && matters.test(value) ? value : undefined;
  };
}

async function cascade(
  rules: (Rule & { candidates: Element[] })[],
  [name, matters]: [RegExp, RegExp],
  pace: Pace,
): Promise<Map<Element, Declaration>> {
  const all = rules.flatMap((rule, i) => {
    const it = declared(rule.declarations, name);
    if (!it) return [];
    const weight = weightOf(it, specificityOf(rule.selector)) + i / rules.length;
    return [{ ...rule, value: it.value, weight, undoes: !matters.test(it.value) }];
  });
  if (all.reduce((sum, { candidates }) => sum + candidates.length, 0) > MAX_TRIALS)
    throw overLimit(MAX_TRIALS, "pairs of a style rule and an element");

  const winners = new Map<Element, Declaration>();
  // A rule that undoes comes last, and is tried only where there is something to undo.
  for (const rule of all.sort((a, b) => Number(a.undoes) - Number(b.undoes))) {
    const unruled = rule.undoes ? Infinity : -1;
    const open = rule.candidates.filter((it) => rule.weight > (winners.get(it)?.weight ?? unruled));
    for (const element of await matching(rule.selector, open)) winners.set(element, rule);
    await pace();
  }
  return winners;
}

function weightOf({ isImportant }: { isImportant: boolean }, specificity: number): number {
  return specificity + (isImportant ? IMPORTANT : 0);
}

async function matching(selector: string, candidates: Element[]): Promise<Element[]> {
  if (candidates.length === 0 || /^([.#][\w-]+|\w+)$/.test(selector)) return candidates;
  const { compile } = await loaded(import("css-select"), "the reader of style sheets");
  try {
    return candidates.filter(compile(selector));
  } catch {
    // It selects a pseudo-element, or a state that a saved page is not in.
    return [];
  }
}

function elementsByKey(page: Document, keys: string[]): Map<string, Element[]> {
  const byKey = new Map(keys.map((key): [string, Element[]] => [key, []]));
  for (const element of findAll(() => true, page.children)) {
    const { id, class: classes } = element.attribs;
    for (const key of ["*", element.name, `#${id ?? ""}`]) byKey.get(key)?.push(element);
    for (const name of classes?.split(/\s+/) ?? []) byKey.get(`.${name}`)?.push(element);
  }
  return byKey;
}
