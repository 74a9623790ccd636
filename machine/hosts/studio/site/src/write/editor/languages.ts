import { rustLanguage } from "@codemirror/lang-rust";
import { StreamLanguage } from "@codemirror/language";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { xml } from "@codemirror/legacy-modes/mode/xml";
import type { Extension } from "@codemirror/state";
import { moreRustTags } from "../../language/highlight";
import { endingOf } from "../../project/files";

const MML_TOKENS: [pattern: RegExp, tag: string | null][] = [
  [/^;.*/, "comment"],
  [/^"[^"]*"?/, "string"],
  [/^@\w+/, "typeName"],
  [/^\$\w+/, "macroName"],
  [/^[a-gr][+#-]*\d*\.*/, null],
  [/^[A-Z]+:?/, "keyword"],
  [/^[a-z][\d,]*/, "number"],
  [/^./, "punctuation"],
];

const mml = StreamLanguage.define({
  token: (stream) => MML_TOKENS.find(([pattern]) => stream.match(pattern))?.[1] ?? null,
  languageData: { commentTokens: { line: ";" } },
});

const LANGUAGES: [endings: string[], language: Extension][] = [
  [["rs"], rustLanguage.configure(moreRustTags)],
  [["toml", "lock"], StreamLanguage.define(toml)],
  [["mml", "mus"], mml],
  [["tmx", "tsx", "tx"], StreamLanguage.define(xml)],
  [["json", "tmj", "tsj", "tj", "ldtk"], StreamLanguage.define(json)],
];

export function languageOf(path: string): Extension {
  return LANGUAGES.find(([endings]) => endings.includes(endingOf(path)))?.[1] ?? [];
}
