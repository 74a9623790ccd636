// CodeMirror on a project's files. Each file keeps its own history, selection and scrolling.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import {
  Annotation,
  type ChangeSpec,
  EditorState,
  type Extension,
  type StateEffect,
  type TransactionSpec,
} from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from "@codemirror/view";
import { highlighter } from "../../language/highlight";
import type { Sdk } from "../../language/scope";
import { decode, encode, kindOf } from "../../project/files";
import type { Project } from "../../project/project";
import { complain } from "../../ui/toast";
import type { Report } from "../../wasm/protocol";
import { rustAssistance } from "./assist";
import { languageOf } from "./languages";
import { costGutter, marksFor, positionOf } from "./marks";
import "./editor.css";

/** On a change that the project has already. */
const fromProject = Annotation.define<true>();

const BASICS: Extension = [
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  highlightSelectionMatches(),
  drawSelection(),
  history(),
  indentOnInput(),
  indentUnit.of("    "),
  bracketMatching(),
  closeBrackets(),
  autocompletion(),
  search({ top: true }),
  syntaxHighlighting(highlighter),
  EditorState.allowMultipleSelections.of(true),
  EditorView.lineWrapping,
  EditorView.darkTheme.of(true),
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    { key: "F8", run: nextDiagnostic },
    indentWithTab,
    ...closeBracketsKeymap,
    // That one is the page's, for going to the game.
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...searchKeymap,
    ...historyKeymap,
  ]),
];

/** The one replacement that leaves most of the text, and so the cursor, where it is. */
function replacement(old: string, text: string): ChangeSpec {
  const shorter = Math.min(old.length, text.length);
  let [from, kept] = [0, 0];
  while (from < shorter && old[from] === text[from]) from++;
  while (from + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}

export class Editor {
  readonly view = new EditorView();
  #project: Project;
  #forRust: Extension;
  #path?: string;
  /** The files that have been open, other than the one that is. */
  #resting = new Map<string, { state: EditorState; scroll: StateEffect<unknown> }>();
  /** Of the files as they are now. */
  #report?: Report;

  constructor(project: Project, sdk: Sdk) {
    this.#project = project;
    this.#forRust = [costGutter, rustAssistance(sdk, project)];
    project.listen((paths, author) => {
      this.#report = undefined;
      if (author !== this) for (const path of paths) this.#follow(path);
    });
  }

  /** The file must be UTF-8. */
  show(path: string): void {
    if (path === this.#path) return;
    const { view } = this;
    if (this.#path)
      this.#resting.set(this.#path, { state: view.state, scroll: view.scrollSnapshot() });
    const { state, scroll } = this.#resting.get(path) ?? {};
    this.#resting.delete(path);
    this.#path = path;
    view.setState(state ?? this.#createState(path));
    view.dispatch({ effects: scroll ?? EditorView.scrollIntoView(0) });
    if (!state) this.#mark(path);
  }

  goTo(line: number, column: number): void {
    const anchor = positionOf(this.view.state.doc, line, column);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.view.dispatch({ selection: { anchor }, effects });
  }

  /** It must be of the files as they are now. */
  showReport(report: Report): void {
    this.#report = report;
    for (const path of [...this.#resting.keys(), this.#path]) if (path) this.#mark(path);
  }

  #createState(path: string): EditorState {
    const extensions = [
      BASICS,
      kindOf(path) === "code" ? this.#forRust : [],
      languageOf(path),
      EditorView.contentAttributes.of({ "aria-label": path, "aria-describedby": "editor-keys" }),
      EditorView.updateListener.of((update) => this.#pass(path, update)),
    ];
    return EditorState.create({ doc: decode(this.#project.files.get(path)), extensions });
  }

  #pass(path: string, { docChanged, transactions, state }: ViewUpdate): void {
    if (!docChanged || transactions.some((it) => it.annotation(fromProject))) return;
    try {
      this.#project.change(new Map([[path, encode(state.doc.toString())]]), this);
    } catch (error) {
      complain("That change was not made")(error);
      this.#follow(path);
    }
  }

  #follow(path: string): void {
    const text = decode(this.#project.files.get(path));
    if (text === undefined) {
      this.#resting.delete(path);
      if (path === this.#path) this.#path = undefined;
      return;
    }
    this.#update(path, (state) => {
      const changes = replacement(state.doc.toString(), state.toText(text).toString());
      return [{ changes, annotations: fromProject.of(true) }];
    });
  }

  #mark(path: string): void {
    const report = this.#report;
    if (report) this.#update(path, (state) => marksFor(state, path, report));
  }

  #update(path: string, specsFor: (state: EditorState) => TransactionSpec[]): void {
    const resting = this.#resting.get(path);
    if (resting) resting.state = resting.state.update(...specsFor(resting.state)).state;
    else if (path === this.#path) this.view.dispatch(...specsFor(this.view.state));
  }
}
