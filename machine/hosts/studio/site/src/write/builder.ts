// Rebuilds a project whenever its author pauses.

import type { Project } from "../project/project";
import { messageOf } from "../ui/dom";
import type { Bytes, Files, Problem, Report } from "../wasm/protocol";
import { Stopped, Tool } from "../wasm/tool";

const PAUSE_MILLISECONDS = 300;
/** A build that is out of date is waited for, up to this long, as its worker has the assets. */
const PATIENCE_MILLISECONDS = 2000;
const OUTSIDE_CRATES =
  "Crates from outside the project need the desktop: download the project, and run `cargo fetch` there.";

export interface Build {
  report: Report;
  cartridge?: Bytes;
  milliseconds: number;
  /** The project has not changed since it began. */
  isCurrent: boolean;
}

export type Activity = "building" | "slow" | "stopped" | "idle";

/**
 * An error in a tune or the manifest comes at the macro or nowhere, with its place in words. One
 * about a crate gives advice that is of no use here.
 */
function forStudio(problem: Problem, files: Files): Problem {
  const { message, help } = problem;
  if (help?.includes("cargo fetch")) return { ...problem, help: OUTSIDE_CRATES };
  const [, file = "", line, column] = /^(.+?): .*?\bline (\d+), column (\d+)/.exec(message) ?? [];
  if (!files.has(file)) return problem;
  const [first = "", ...rest] = message.split("\n");
  const cause = rest.findLast(Boolean) ?? first.replace(/^.*?column \d+: /, "");
  return {
    message: cause,
    help,
    file,
    line: Number(line),
    column: Number(column),
    report: message,
  };
}

export class Builder {
  isDebug = false;
  onActivity: (activity: Activity) => void = () => {};
  onBuild: (build: Build) => void = () => {};
  #project: Project;
  #compiler = Tool.of("compiler");
  #activity: Activity = "idle";
  #isOwed = false;
  #pause?: number;

  constructor(project: Project) {
    this.#project = project;
    project.listen(() => {
      clearTimeout(this.#pause);
      this.#pause = window.setTimeout(() => this.build(), PAUSE_MILLISECONDS);
    });
  }

  build(): void {
    clearTimeout(this.#pause);
    this.#isOwed = true;
    if (this.#activity === "slow") this.#compiler.stop();
    else if (this.#activity !== "building") this.#run();
  }

  stop(): void {
    clearTimeout(this.#pause);
    this.#isOwed = false;
    this.#compiler.stop();
  }

  close(): void {
    this.onActivity = this.onBuild = () => {};
    this.stop();
  }

  async #run(): Promise<void> {
    this.#isOwed = false;
    this.#show("building");
    const { files } = this.#project;
    const start = performance.now();
    const patience = setTimeout(
      () => (this.#isOwed ? this.#compiler.stop() : this.#show("slow")),
      PATIENCE_MILLISECONDS,
    );
    const finish = (report: Report, cartridge?: Bytes): void => {
      report.problems = report.problems.map((problem) => forStudio(problem, files));
      this.#show("idle");
      const milliseconds = performance.now() - start;
      this.onBuild({ report, cartridge, milliseconds, isCurrent: files === this.#project.files });
    };
    await this.#compiler.ask("build", { strongest: false, debug: this.isDebug }, files).then(
      (answer) => finish(answer.value, answer.files.get("cartridge")),
      (error: unknown) =>
        error instanceof Stopped ? this.#show("stopped") : finish(failure(error)),
    );
    clearTimeout(patience);
    if (this.#isOwed) this.#run();
  }

  #show(activity: Activity): void {
    this.#activity = activity;
    this.onActivity(activity);
  }
}

function failure(error: unknown): Report {
  const problem = {
    message: messageOf(error),
    help: null,
    file: "",
    line: 0,
    column: 0,
    report: "",
  };
  return { label: null, size: null, problems: [problem] };
}
