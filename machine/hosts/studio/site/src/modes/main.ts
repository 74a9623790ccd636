// The page of screen modes: `x4k crtc solve` and `decode`. All of its state is in the address.

import "../site.css";
import { loadModule } from "../load";
import { copyButton } from "../ui/copy";
import { button, byId, messageOf, table } from "../ui/dom";
import { Tabs } from "../ui/tabs";
import { Instance } from "../wasm/instance";
import type { Mode } from "../wasm/protocol";
import { hex, overview, registerTable } from "./explanation";
import { COUNTS, commandFor, isDecoding } from "./question";
import "./modes.css";

const USUAL = "width=384&height=256";
const QUESTIONS = { solve: "Find a mode", decode: "Decode registers" };
const LANGUAGES = { sdk: "With the SDK", rust: "Rust", c: "C", asm: "Assembly" };
type Language = keyof typeof LANGUAGES;

/** The solver names the command's options. */
function forPage(problem: string): string {
  const words = problem
    .replace(/--khz ([\d.]+)/g, "at $1 kHz")
    .replace(/--hz ([\d.]+)/g, "at $1 Hz");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

class ModesPage {
  #solver: Instance;
  #fields = new URLSearchParams();
  /** The last that was shown. */
  #mode?: Mode;
  #forms = { solve: byId("solve"), decode: byId("decode") };
  #questions = new Tabs("Question", QUESTIONS, (name) => this.#turnTo(name));
  #languages = new Tabs("Language", LANGUAGES, (name) => this.#set("emit", name));

  constructor(solver: Instance) {
    this.#solver = solver;
    byId("question").prepend(this.#questions.element);
    byId("emit").append(this.#languages.element, copyButton("Copy", byId("listing")));
    for (const form of Object.values(this.#forms)) {
      form.addEventListener("input", () => {
        const inputs = [...form.querySelectorAll("input")];
        const given = inputs.filter(({ name, value }) => value || name === "r00");
        this.#ask(given.map(({ name, value }) => [name, value]));
      });
    }
    addEventListener("hashchange", () => this.#followAddress());
    this.#followAddress();
  }

  #followAddress(): void {
    this.#fields = new URLSearchParams(location.hash.slice(1) || USUAL);
    this.#fillForm();
    this.#show();
  }

  get #question(): keyof typeof QUESTIONS {
    return isDecoding(this.#fields) ? "decode" : "solve";
  }

  #fillForm(): void {
    this.#questions.show(this.#question);
    for (const [name, form] of Object.entries(this.#forms)) form.hidden = name !== this.#question;
    for (const input of this.#forms[this.#question].querySelectorAll("input"))
      input.value = this.#fields.get(input.name) ?? "";
  }

  /** Each question starts from the other's answer. */
  #turnTo(question: keyof typeof QUESTIONS): void {
    if (question === this.#question) return;
    const { registers = [], decoded } = this.#mode ?? {};
    const { width = 384, height = 256 } = decoded ?? {};
    const values = [...COUNTS, "r20", "hrl"].map((key, at) => {
      const value = registers[at]?.value ?? 0;
      return [key, key === "r20" ? hex(value, 2) : String(value)];
    });
    const size = Object.entries({ width: `${width}`, height: `${height}` });
    this.#ask(question === "decode" ? values : size);
    this.#fillForm();
  }

  #ask(fields: string[][]): void {
    const language = this.#fields.get("emit");
    this.#fields = new URLSearchParams(fields);
    this.#set("emit", language);
  }

  #set(key: string, value: string | null): void {
    if (value) this.#fields.set(key, value);
    history.replaceState(null, "", `#${this.#fields}`);
    this.#show();
  }

  #show(): void {
    let problem = "";
    try {
      this.#showAnswer(this.#solver.ask(commandFor(this.#fields)).value as Mode[]);
    } catch (error) {
      problem = forPage(messageOf(error));
    }
    byId("problem").textContent = problem;
    byId("answer").hidden = problem !== "";
  }

  #showAnswer(modes: Mode[]): void {
    const mode = modes[Number(this.#fields.get("pick")) - 1] ?? (modes[0] as Mode);
    const asked = this.#fields.get("emit") ?? "";
    const language = Object.hasOwn(LANGUAGES, asked) ? (asked as Language) : "sdk";
    this.#mode = mode;
    byId("overview").replaceChildren(...overview(mode, this.#cutValues(mode)));
    byId("registers").replaceChildren(...registerTable(mode));
    byId("listing").textContent = mode.listings[language];
    this.#languages.show(language);
    byId("solutions").hidden = this.#question === "decode";
    byId("solution-table").replaceChildren(this.#solutionTable(modes, mode));
  }

  #cutValues({ registers }: Mode): string[] {
    const command = commandFor(this.#fields);
    return ("decode" in command ? command.decode.registers : []).flatMap((typed, at) => {
      const { name, value } = registers[at] ?? {};
      return typed === value ? [] : [`${name} has too few bits for ${typed}, and takes ${value}`];
    });
  }

  #solutionTable(modes: Mode[], picked: Mode): HTMLElement {
    const rows = modes.map((mode, at) => {
      const pick = (): void => {
        this.#set("pick", String(at + 1));
        byId("solution-table").querySelectorAll("button")[at]?.focus();
      };
      const choice = button("pick", pick, String(at + 1));
      choice.setAttribute("aria-label", `Solution ${at + 1}`);
      choice.setAttribute("aria-pressed", String(mode === picked));
      const { h_khz, v_hz, scan, sprite_mode } = mode.decoded;
      const values = mode.registers.map(({ name, value }) =>
        name === "R20" ? hex(value, 2) : String(value),
      );
      return [
        choice,
        h_khz.toFixed(3),
        v_hz.toFixed(3),
        scan,
        sprite_mode ? "yes" : "no",
        ...values,
      ];
    });
    const names = picked.registers.map(({ name }) => name);
    return table(["Pick", "kHz", "Hz", "Scan", "Sprites", ...names], rows);
  }
}

loadModule("modes")
  .then(async (module) => new ModesPage(await Instance.create(module)))
  .catch((error: unknown) => byId("problem").append(`This page cannot start: ${messageOf(error)}`));
