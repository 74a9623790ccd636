// Works out what a name in the editor refers to, and what may follow a `::` or a `.`. It reads
// declarations and never infers, so where it cannot tell it offers nothing.

import { type Item, lastName, type Outline, typeNameIn } from "./outline";

/** The SDK's public items, as the site's build lists them. */
export type Sdk = Omit<Outline, "docs">;

const MAX_DEPTH = 12;
const OPENERS: Record<string, string> = { ")": "(", "]": "[" };

/** The text before the bracket that its last character closes. */
function beforeGroup(text: string): string {
  const closer = text.at(-1) ?? "";
  let depth = 0;
  for (let at = text.length - 1; at >= 0; at--) {
    if (text[at] === closer) depth++;
    if (text[at] === OPENERS[closer] && --depth === 0) return text.slice(0, at);
  }
  return "";
}

/** Parts the word at the end of a text from the rest. */
export function splitWord(text: string): [before: string, word: string] {
  let at = text.length;
  while (/\w/.test(text[at - 1] ?? "")) at--;
  return [text.slice(0, at), text.slice(at)];
}

export function isValue({ kind }: Item): boolean {
  return kind === "method" || kind === "field";
}

/** Each `before` is a file's text up to some place, with comments and strings blanked out. */
export class Scope {
  #sdk: Sdk;
  #own: Item[];
  #all: Item[];

  constructor(sdk: Sdk, own: Item[]) {
    this.#sdk = sdk;
    this.#own = own;
    this.#all = [...own, ...sdk.items];
  }

  /** What a word that starts here could be. */
  candidates(before: string, depth = 0): Item[] {
    if (before.endsWith("::")) {
      const [, name] = splitWord(before.slice(0, -2));
      return this.#within(name === "Self" ? implementedType(before) : name);
    }
    if (followsDot(before)) {
      const type = this.#typeOf(before.trimEnd().slice(0, -1), depth + 1);
      return this.#membersOf(type).filter(isValue);
    }
    const imported = (before.match(/\buse\s+x4k_sdk\b[^;]*;/g) ?? []).join().match(/\w+/g);
    const isFree = (item: Item): boolean => item.parent === lastName(item.module);
    const isNamed = (item: Item): boolean =>
      isFree(item) && (imported ?? []).some((it) => it === item.name);
    const known = [...this.#within("prelude"), ...this.#sdk.items.filter(isNamed)];
    return [...this.#own.filter(isFree), ...new Set(known)];
  }

  /** The item that the word at the end of `text` names. `after` tells `text!` from `text::`. */
  find(text: string, after: string, depth = 0): Item | undefined {
    const [before, word] = splitWord(text);
    const fits = ({ kind }: Item): boolean => {
      if (kind === "macro") return /^!(?!=)/.test(after);
      if (kind === "module") return /^(::|;)/.test(after);
      if (kind === "field") return !after.startsWith("(");
      return kind === "method" || kind === "function" ? after.startsWith("(") : true;
    };
    return this.candidates(before, depth).find((item) => item.name === word && fits(item));
  }

  #within(parent: string | undefined): Item[] {
    const brought = Object.entries(this.#sdk.reexports).find(([name]) => name === parent)?.[1];
    const isBrought = (item: Item): boolean =>
      (brought?.includes(item.name) ?? false) && this.#isDefinition(item);
    const members = this.#membersOf(parent).filter(({ kind }) => kind !== "field");
    return [...new Set([...members, ...this.#sdk.items.filter(isBrought)])];
  }

  /** A reexport is known only by its name, which the items of several modules may share. */
  #isDefinition(item: Item): boolean {
    const isAtRoot = (other: Item): boolean =>
      other.parent === "x4k_sdk" && other.name === item.name;
    return (
      item.parent === lastName(item.module) && (isAtRoot(item) || !this.#sdk.items.some(isAtRoot))
    );
  }

  /** A type of the visitor's hides the SDK's of the same name. */
  #membersOf(parent: string | undefined): Item[] {
    const isOwn = this.#own.some(({ name, kind }) => name === parent && kind === "type");
    return (isOwn ? this.#own : this.#all).filter((item) => item.parent === parent);
  }

  /** Of the expression at the end of `text`. */
  #typeOf(padded: string, depth: number): string | undefined {
    const text = padded.trimEnd();
    if (depth > MAX_DEPTH) return undefined;
    if (text.endsWith("]")) return this.#typeOf(beforeGroup(text), depth + 1);
    if (text.endsWith(")")) {
      const callee = beforeGroup(text);
      const [name, after] = callee.endsWith("!") ? [callee.slice(0, -1), "!"] : [callee, "("];
      return this.find(name, after, depth)?.gives;
    }
    const [before, word] = splitWord(text);
    if (word === "self") return implementedType(before);
    const isLocal = /^[a-z_]/.test(word) && !followsDot(before) && !before.endsWith("::");
    return isLocal ? this.#typeOfLocal(before, word, depth) : this.find(text, "", depth)?.gives;
  }

  #typeOfLocal(before: string, name: string, depth: number): string | undefined {
    const declarations = [
      `(?:\\blet|[(,|])\\s*(?:mut\\s+)?${name}\\s*:(?!:)(?<type>[^=,;)|]+)`,
      `\\blet\\s+(?:mut\\s+)?${name}\\s*=\\s*(?:(?<literal>[A-Z]\\w*)\\s*\\{|[^;]+)`,
      `\\bfor\\s+${name}\\s+in\\s[^{]+`,
    ];
    const last = [...before.matchAll(new RegExp(declarations.join("|"), "g"))].at(-1);
    if (!last) return undefined;
    const written = last.groups?.type ?? last.groups?.literal;
    if (written) return typeNameIn(written.replace("Self", implementedType(before) ?? ""));
    const value = before.slice(0, last.index + last[0].length);
    return this.#typeOf(value.replace(/\.iter(_mut)?\(\)\s*$/, ""), depth + 1);
  }
}

/** And not a range's two. */
export function followsDot(before: string): boolean {
  const end = before.trimEnd();
  return end.endsWith(".") && !end.endsWith("..");
}

function implementedType(before: string): string | undefined {
  const heading = before.match(/^\s*impl\b[^{]*/gm)?.at(-1) ?? "";
  return typeNameIn(heading.replace(/impl<.*?>|.*\bfor\b/, ""));
}
