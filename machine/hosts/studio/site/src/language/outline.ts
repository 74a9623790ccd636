// The items of a Rust file. The site's build lists the SDK's with it, and the editor the visitor's.

import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/rust";

export interface Item {
  name: string;
  kind: "module" | "type" | "function" | "method" | "constant" | "field" | "macro";
  /** The name of the module or the type that it is in. */
  parent: string;
  /** Of the module that it is in, as `math::fixed`. */
  module: string;
  signature: string;
  /** Markdown. */
  docs: string;
  /** The name of the type that using it gives, as far as its declaration tells. */
  gives?: string;
  /** It is `pub`, and not hidden from the documentation. */
  isPublic: boolean;
  /** The SDK's have their documentation rendered. */
  html?: string;
}

export interface Outline {
  /** The file's own. */
  docs: string;
  items: Item[];
  /** The names that each module, by its own name, brings in with `pub use`. */
  reexports: Record<string, string[]>;
}

const KINDS: Record<string, Item["kind"]> = {
  ModItem: "module",
  StructItem: "type",
  EnumItem: "type",
  UnionItem: "type",
  TraitItem: "type",
  TypeItem: "type",
  FunctionItem: "function",
  ConstItem: "constant",
  StaticItem: "constant",
  EnumVariant: "constant",
  FieldDeclaration: "field",
  MacroDefinition: "macro",
};
/** rustdoc shows neither. */
const HIDING = ["#[doc(hidden)]", '#[cfg(target_arch = "m68k")]'];
const NAMES = ["BoundIdentifier", "TypeIdentifier", "FieldIdentifier", "Identifier"];
const BODIES = ["Block", "DeclarationList", "FieldDeclarationList", "EnumVariantList"];

/** `Star` in `&mut [Star; 3]`. Types start with a capital. */
export function typeNameIn(type: string): string | undefined {
  return /\b[A-Z]\w*/.exec(type)?.[0];
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

function commentText(lines: string[], marker: string): string {
  const own = lines.filter((line) => line.startsWith(marker));
  return own.map((line) => line.slice(marker.length).replace(/^ /, "")).join("\n");
}

/** The comments and attributes on the lines above a position. */
function preamble(source: string, position: number): string[] {
  const lines = [];
  for (let end = source.lastIndexOf("\n", position); end > 0; ) {
    const start = source.lastIndexOf("\n", end - 1);
    const line = source.slice(start + 1, end).trim();
    if (!/^(\/\/\/|#\[)/.test(line)) break;
    lines.unshift(line);
    end = start;
  }
  return lines;
}

export function lastName(path: string): string {
  return path.split("::").at(-1) ?? path;
}

/** `module` is the file's path from its crate, as `x4k_sdk::math`. */
export function outline(source: string, module: string): Outline {
  const found: Outline = { docs: commentText(source.split("\n"), "//!"), items: [], reexports: {} };
  const textOf = (node: SyntaxNode | null | undefined): string =>
    node ? source.slice(node.from, node.to) : "";

  function visit(node: SyntaxNode, parent: string, path: string, isHidden: boolean): void {
    const children = childrenOf(node);
    const visitAll = (within: SyntaxNode[], ...place: [string, string, boolean]): void => {
      for (const child of within) visit(child, ...place);
    };
    if (node.name === "AttributeItem") visitAll(children, parent, path, isHidden);
    const above = preamble(source, node.from);
    if (above.includes("#[cfg(test)]") || above.includes("#[test]")) return;
    const hides = isHidden || above.some((line) => HIDING.includes(line));
    const isPub = textOf(node.getChild("Vis")) === "pub";
    const body = children.find(({ name }) => BODIES.includes(name));
    const members = body ? childrenOf(body) : [];
    const type = textOf(node.getChildren("Type").at(-1));
    if (node.name === "ImplItem") visitAll(members, typeNameIn(type) ?? "", path, hides);
    if (node.name === "UseDeclaration" && isPub && !hides) {
      const names = textOf(node).match(/\w+(?=\s*[,;}])/g) ?? [];
      found.reexports[parent] = [...(found.reexports[parent] ?? []), ...names];
    }
    const name = textOf(children.find((child) => NAMES.includes(child.name)));
    const kind = KINDS[node.name];
    if (!kind || !name) return;

    const isVariant = node.name === "EnumVariant";
    const head = source.slice(node.from, isVariant ? node.to : (body?.from ?? node.to));
    const item: Item = {
      name,
      kind: node.getChild("ParamList")?.getChild("SelfParameter") ? "method" : kind,
      parent,
      module: path,
      signature: oneLine(kind === "constant" ? head.replace(/\s=.*/s, "") : head),
      docs: commentText(above, "///"),
      gives: isVariant ? parent : typeNameIn(type.replace("Self", parent)),
      isPublic: !hides && (isPub || isVariant || above.includes("#[macro_export]")),
    };
    found.items.push(kind === "macro" ? { ...item, ...macroFacts(item, head) } : item);
    if (!isVariant && kind !== "function")
      visitAll(members, name, kind === "module" ? `${path}::${name}` : path, !item.isPublic);
  }

  for (const child of childrenOf(parser.parse(source).topNode))
    visit(child, lastName(module), module, false);
  return found;
}

function oneLine(code: string): string {
  const line = code.replace(/\s+/g, " ").replace(/\( /g, "(").replace(/,? \)/g, ")");
  return line.replace(/^pub(\(.*?\))? /, "").replace(/[\s;]+$/, "");
}

/** The SDK's macros take literals, and the first type that their documentation links to is theirs. */
function macroFacts({ name, docs }: Item, definition: string): Pick<Item, "signature" | "gives"> {
  const literals = [...(definition.split("=>")[0] ?? "").matchAll(/\$(\w+):literal(\)\?)?/g)];
  const shown = literals.map(([, literal, optional]) => `${literal}${optional ? "?" : ""}`);
  return {
    signature: `${name}!(${shown.join(", ") || ".."})`,
    gives: /^[^.]*\[`([A-Z]\w*)`\]/.exec(docs.replace(/\(.*?\)/g, ""))?.[1],
  };
}
