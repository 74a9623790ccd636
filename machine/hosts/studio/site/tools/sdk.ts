// The SDK's public items with their documentation, read from its source.

import { existsSync, readFileSync } from "node:fs";
import { type Item, lastName, outline } from "../src/language/outline";
import type { Sdk } from "../src/language/scope";
import { listing, render } from "./markdown";
import { inRepository } from "./paths";

const AT_ROOT = { parent: "x4k_sdk", module: "x4k_sdk" };
const SOURCE = inRepository("machine/guest/sdk/src");

/** As rustdoc reads it, but for its links, which have no page to go to here. */
function rendered(docs: string): string {
  return render(docs.replace(/\[(`[^`]+`)\](?!\()/g, "$1"), {
    code({ text, lang }) {
      if (lang === "text") return listing(text);
      return listing(text.replace(/^\s*#( .*)?(\n|$)/gm, ""), "rust");
    },
    link({ tokens }) {
      return this.parser.parseInline(tokens);
    },
  });
}

export function readSdk(): Sdk {
  const sdk: Sdk = { items: [], reexports: {} };

  /**
   * `home` is where the file's public items are seen. For a private module that is the one around
   * it, and then only those that are reexported. Returns the file's own documentation.
   */
  function read(file: string, folder: string, home: string, isPublic: boolean): string {
    const { docs, items, reexports } = outline(readFileSync(file, "utf8"), home);
    Object.assign(sdk.reexports, reexports);
    const exported = sdk.reexports[lastName(home)] ?? [];
    const isOfPrivateType = ({ parent }: Item): boolean =>
      items.some((it) => it.kind === "type" && it.name === parent && !it.isPublic);
    const isReached = ({ kind, name, parent }: Item): boolean =>
      isPublic || kind === "macro" || exported.includes(/^[A-Z]/.test(parent) ? parent : name);
    for (const item of items) {
      // An exported macro is at the root. Any other is public only by a `pub use` beside it.
      if (item.kind === "macro")
        Object.assign(item, item.isPublic ? AT_ROOT : { isPublic: exported.includes(item.name) });
      if (item.isPublic && isReached(item) && !isOfPrivateType(item)) sdk.items.push(item);
      const inner = `${folder}/${item.name}`;
      const own = item.kind === "module" && [`${inner}.rs`, `${inner}/mod.rs`].find(existsSync);
      if (own && item.isPublic) item.docs += read(own, inner, `${home}::${item.name}`, isPublic);
      else if (own) read(own, inner, home, false);
    }
    return docs;
  }

  read(`${SOURCE}/lib.rs`, SOURCE, "x4k_sdk", true);
  for (const item of sdk.items) item.html = rendered(item.docs);
  return sdk;
}
