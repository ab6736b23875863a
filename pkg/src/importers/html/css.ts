/** The rules of a style sheet that hold on a wide screen. */

export interface Rule {
  selector: string;
  declarations: string;
}

const COMMENT = /\/\*[^]*?(\*\/|$)|<!--|-->/g;
const STRING = /"[^"\n]*"|'[^'\n]*'/g;
const WIDE_SCREEN = /^(\s|only|all|screen|and|\(\s*(min-width\s*:|width\s*>)[^()]*\))*$/i;
/** Far deeper than any real sheet nests its blocks. */
const DEEPEST = 8;

export function rulesOf(sheet: string): Rule[] {
  const text = sheet.replace(COMMENT, "").replace(STRING, (it) => it.replace(/[{};]/g, ""));
  const rules: Rule[] = [];
  const open: string[] = [];
  for (const [, before = "", brace] of text.matchAll(/([^{}]*)([{}]|$)/g)) {
    const end = brace === "{" ? before.lastIndexOf(";") + 1 : before.length;
    const own = end > 0 && open.length <= DEEPEST ? open.filter((it) => !holds(it)) : [];
    if (own.length === 1 && !own[0]!.startsWith("@")) {
      const declarations = before.slice(0, end);
      for (const selector of selectorsIn(own[0]!)) rules.push({ selector, declarations });
    }
    if (brace === "{") open.push(before.slice(end).trim());
    else open.pop();
  }
  return rules;
}

/** The last value that `declarations` give a property, in lower case. */
export function declared(declarations: string, property: RegExp) {
  const values = declarations.split(";").flatMap((declaration) => {
    const [name = "", value = ""] = declaration.toLowerCase().split(":", 2);
    if (!property.test(name.trim())) return [];
    return [{ value: value.split("!")[0]!.trim(), isImportant: value.includes("!") }];
  });
  return values.findLast(({ isImportant }) => isImportant) ?? values.at(-1);
}

/** Ids, then classes and their like, then names, as one number. */
export function specificityOf(selector: string): number {
  const bare = selector
    .replace(/\\./g, "x")
    .replace(/\[[^[\]]*\]/g, ".x")
    .replace(/:(not|is)\(/g, " ");
  const count = (pattern: RegExp) => Math.min(bare.match(pattern)?.length ?? 0, 99);
  return count(/#/g) * 10_000 + count(/[.:]/g) * 100 + count(/(^|[\s>+~])[a-z]/gi);
}

/** An id, a class or a name that every element which the selector matches has, or else `*`. */
export function keyOf(selector: string): string {
  const bare = selector.replace(/(?<!\\)(\([^()]*\)|\[[^[\]]*\])/g, "");
  if (/(?<!\\)\(|\\\d/.test(bare)) return "*";
  const subject = bare.split(/[\s>+~]/).at(-1)!;
  const key = /[.#](\\.|[^\\.#:])+/.exec(subject)?.[0] ?? /^\w+/.exec(subject)?.[0].toLowerCase();
  return key?.replace(/\\(.)/g, "$1") ?? "*";
}

/** Whether a block is one such as `@media screen`, whose rules are in force. */
function holds(prelude: string): boolean {
  const media = /^@media\b([^]*)/i.exec(prelude)?.[1];
  return media === undefined ? /^@(layer|supports(?!\s+not))\b/i.test(prelude) : isForScreen(media);
}

export function isForScreen(media = ""): boolean {
  return media.split(",").some((query) => WIDE_SCREEN.test(query));
}

function selectorsIn(list: string): string[] {
  const selectors = [""];
  let depth = 0;
  for (const piece of list.split(/([(),])/)) {
    depth += Number(piece === "(") - Number(piece === ")");
    if (piece === "," && depth === 0) selectors.push("");
    else selectors[selectors.length - 1] += piece;
  }
  return selectors.map((it) => it.trim()).filter(Boolean);
}
