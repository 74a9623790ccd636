// Completion, and documentation under the pointer or at the cursor, for Rust files.

import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { rustLanguage } from "@codemirror/lang-rust";
import { syntaxTree } from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { activateHover, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { type Item, outline } from "../../language/outline";
import { followsDot, Scope, type Sdk, splitWord } from "../../language/scope";
import { decode, inOrder, kindOf, nameOf } from "../../project/files";
import type { Project } from "../../project/project";
import type { Bytes } from "../../wasm/protocol";
import { describeItem } from "../panels/reference";

const KEYWORDS =
  `as break const continue else enum false fn for if impl in let loop match mod mut pub
  return self Self static struct trait true type unsafe use where while Some None Option
  bool u8 u16 u32 i8 i16 i32 usize`.split(/\s+/);
const NOT_CODE = /^(LineComment|BlockComment|String|RawString|Char)$/;
const ASSET_ARGUMENT = /\b(\w+)!\(\s*"([^"\n]*)$/;

const outlines = new WeakMap<Bytes, Item[]>();

function itemsOf({ files }: Project): Item[] {
  return [...files].flatMap(([path, bytes]) => {
    if (kindOf(path) !== "code") return [];
    const stem = nameOf(path.replace(/(\/mod)?\.rs$/, ""));
    const module = stem === "lib" || stem === "main" ? "crate" : stem;
    const items = outlines.get(bytes) ?? outline(decode(bytes) ?? "", module).items;
    outlines.set(bytes, items);
    return items;
  });
}

/** With comments and strings blanked out. Nothing if the position is inside one. */
function codeBefore(state: EditorState, position: number): string | undefined {
  let [code, isInside] = ["", false];
  syntaxTree(state).iterate({
    to: position,
    enter({ name, from, to }) {
      if (!NOT_CODE.test(name) || from >= position) return true;
      isInside = position < to || (position === to && name === "LineComment");
      code = (code + state.sliceDoc(code.length, from)).padEnd(to);
      return false;
    },
  });
  return isInside ? undefined : code + state.sliceDoc(code.length, position);
}

/** The names in a function's signature, but for `self`. */
function parametersOf({ signature }: Item): string[] {
  const list = signature.slice(signature.indexOf("("));
  return list.match(/\b[a-z_]\w*(?=: )/g) ?? [];
}

function completionOf(item: Item, isBare: boolean): Completion {
  const { name, kind, signature } = item;
  const isCall = kind === "function" || kind === "method";
  const isTyped = kind === "constant" || kind === "field";
  const detail = isCall ? /[<(].*/.exec(signature) : isTyped ? /: .*/.exec(signature) : null;
  const completion = {
    label: kind === "macro" ? `${name}!` : name,
    type: kind,
    detail: detail?.[0],
    boost: 1,
    info: () => describeItem(item),
  };
  if (isBare) return completion;
  if (kind === "macro" && !signature.endsWith("(..)"))
    return snippetCompletion(`${name}!("#{}")#{}`, completion);
  const fields = parametersOf(item).map((parameter) => `#{${parameter}}`);
  if (isCall) return snippetCompletion(`${name}(${fields.join(", ")})#{}`, completion);
  return completion;
}

export function rustAssistance(sdk: Sdk, project: Project): Extension {
  const scope = (): Scope => new Scope(sdk, itemsOf(project));

  function completeFile({ state, pos }: CompletionContext): CompletionResult | null {
    const [, macro, typed] =
      ASSET_ARGUMENT.exec(state.sliceDoc(state.doc.lineAt(pos).from, pos)) ?? [];
    const takesFile = sdk.items.some(({ signature }) =>
      new RegExp(`^${macro}!\\((file|path)`).test(signature),
    );
    if (typed === undefined || !takesFile) return null;
    const paths = inOrder(project.files.keys()).filter((path) => kindOf(path) !== "code");
    return { from: pos - typed.length, options: paths.map((label) => ({ label, type: "file" })) };
  }

  function complete(context: CompletionContext): CompletionResult | null {
    const { state, pos, explicit } = context;
    const code = codeBefore(state, pos);
    if (code === undefined) return null;
    const [before, word] = splitWord(code);
    const isMember = before.endsWith("::") || followsDot(before);
    const isNewName = /\b(let|mut|fn|struct|enum|const|static|for|mod) $/.test(before.slice(-8));
    if (/^\d/.test(word) || (!explicit && !isMember && (!word || isNewName))) return null;

    const isBare = /^\w*[(!]/.test(state.sliceDoc(pos, pos + 64)) || /\buse\s[^;]*$/.test(before);
    const items = scope().candidates(before);
    const options = items.map((item) => completionOf(item, isBare));
    if (!isMember) {
      const taken = new Set([...items.map(({ name }) => name), ...KEYWORDS, word]);
      const words = code.slice(code.lastIndexOf("\n}") + 1).match(/\b[a-z_]\w*\b(?![(!]|::)/g);
      const locals = [...new Set(words)].filter((local) => !taken.has(local));
      options.push(...KEYWORDS.map((label) => ({ label, type: "keyword" })));
      options.push(...locals.map((label) => ({ label, type: "variable", boost: 2 })));
    }
    return { from: pos - word.length, options, validFor: /^\w*$/ };
  }

  const documentation = hoverTooltip(({ state }, position): Tooltip | null => {
    const word = state.wordAt(position);
    const code = word && codeBefore(state, word.to);
    const item = code && scope().find(code, state.sliceDoc(word.to, word.to + 2));
    if (!item) return null;
    return { pos: word.from, end: word.to, create: () => ({ dom: describeItem(item) }) };
  });

  return [
    rustLanguage.data.of({ autocomplete: complete }),
    rustLanguage.data.of({ autocomplete: completeFile }),
    documentation,
    keymap.of([
      {
        key: "F1",
        run(view) {
          activateHover(view, view.state.selection.main.head, -1, {
            until: (change) => change.docChanged || !!change.selection,
          });
          return true;
        },
      },
    ]),
  ];
}
