// Under the editor: the problems of the last build, what the compiler is doing, and the budget.

import { button, element, meter } from "../ui/dom";
import type { Problem, SizeReport } from "../wasm/protocol";
import type { Activity, Build, Builder } from "./builder";

export type GoTo = (path: string, line: number, column: number) => void;

export class Status {
  readonly problems = element("ul", { class: "problems", "aria-label": "Problems" });
  readonly bar: HTMLElement;
  #state = element("p", { class: "state", role: "status" });
  #budget = element("p", { class: "budget" });
  #stop: HTMLButtonElement;
  #isSlow = false;
  #stored?: number;
  #goTo: GoTo;

  constructor(builder: Builder, goTo: GoTo) {
    this.#goTo = goTo;
    this.#stop = button("button", () => (this.#isSlow ? builder.stop() : builder.build()));
    const debug = element("input", { type: "checkbox" });
    debug.addEventListener("change", () => {
      builder.isDebug = debug.checked;
      builder.build();
    });
    const title = "Checks for overflow, keeps variables for the inspector, and has no budget";
    const debugLabel = element("label", { class: "check", title }, debug, "Debug");
    this.bar = element(
      "div",
      { class: "status" },
      this.#state,
      this.#stop,
      debugLabel,
      this.#budget,
    );
  }

  showActivity(activity: Activity): void {
    this.bar.dataset.activity = activity;
    this.#isSlow = activity === "slow";
    this.#stop.hidden = activity !== "slow" && activity !== "stopped";
    this.#stop.textContent = this.#isSlow ? "Stop" : "Build again";
    if (activity === "stopped") this.#state.textContent = "The build was stopped";
    else if (this.#isSlow || !this.#state.textContent) this.#state.textContent = "Building…";
  }

  showBuild({ report: { problems, size }, milliseconds }: Build): void {
    const count = problems.length;
    this.bar.classList.toggle("failed", count > 0);
    this.#state.textContent = count
      ? `${count} error${count === 1 ? "" : "s"}`
      : `Built in ${(milliseconds / 1000).toFixed(2)} s`;
    this.problems.replaceChildren(...problems.map((problem) => this.#describe(problem)));
    if (size) this.#showBudget(size);
  }

  #showBudget({ stored, budget }: SizeReport): void {
    const change = stored - (this.#stored ?? stored);
    this.#stored = stored;
    this.#budget.classList.toggle("over", stored > budget);
    this.#budget.replaceChildren(
      meter(stored / budget),
      element("span", {}, element("b", {}, String(stored)), ` of ${budget} bytes`),
      element(
        "span",
        { class: "change" },
        change ? `${change > 0 ? "+" : "−"}${Math.abs(change)}` : "",
      ),
    );
  }

  #describe({ message, help, file, line, column }: Problem): HTMLElement {
    const parts = [
      element("span", { class: "message" }, message),
      element("span", { class: "place" }, line ? `${file}:${line}` : file),
      element("span", { class: "help" }, help ?? ""),
    ];
    const entry = file
      ? button("problem", () => this.#goTo(file, line, column), ...parts)
      : element("div", { class: "problem" }, ...parts);
    return element("li", {}, entry);
  }
}
