// What the pages and the WebAssembly modules say to each other. ../../../src has the same types,
// and explains them.

import type { Label } from "../../../../web/page/src/protocol";

export type Bytes = Uint8Array<ArrayBuffer>;

/** By their paths, which have `/` between names. */
export type Files = ReadonlyMap<string, Bytes>;

export interface Problem {
  message: string;
  help: string | null;
  file: string;
  line: number;
  column: number;
  report: string;
}

export interface SizeReport {
  budget: number;
  stored: number;
  raw: number;
  assets: number;
  items: { name: string; kind: string; raw: number; packed: number }[];
  lines: { file: string; line: number; text: string; raw: number; packed: number }[];
}

export interface Report {
  label: Label | null;
  size: SizeReport | null;
  problems: Problem[];
}

export interface Frames {
  width: number;
  height: number;
  durations: number[];
  tags: [name: string, first: number, last: number][];
}

type Parts<T> = [sync: T, backPorch: T, picture: T, frontPorch: T];

export interface Sweep {
  lengths: Parts<number>;
  swept: Parts<number>;
  formulas: Parts<string>;
  /** Of one column or line. */
  seconds: number;
}

export interface Mode {
  decoded: {
    width: number;
    height: number;
    dot_clock_hz: number;
    h_khz: number;
    v_hz: number;
    scan: string;
    monitor: string | null;
    sprite_mode: { h_total: number; h_disp: number; v_disp: number; resolution: number } | null;
    findings: { severity: string; message: string; fix: string }[];
  };
  /** R00 to R08, R20 and HRL. */
  registers: { name: string; address: number; bytes: number; value: number; meaning: string }[];
  line: Sweep;
  field: Sweep;
  listings: Record<"sdk" | "rust" | "c" | "asm", string>;
}

export type Nothing = Record<string, never>;

/** For each command, what it is given and what it answers. */
export type Commands = Record<string, [given: unknown, answer: unknown]>;

export type Modules = {
  compiler: {
    build: [{ strongest: boolean; debug: boolean }, Report];
    preview: [string, Frames];
    zip: [string, null];
    unzip: [Nothing, null];
  };
  exporter: {
    page: [Nothing, null];
    floppy: [Nothing, null];
    program: [Nothing, null];
  };
  modes: {
    solve: [{ width: number; height: number; khz: number | null; hz: number | null }, Mode[]];
    decode: [{ registers: number[]; r20: number; hrl: boolean }, Mode[]];
  };
};

export interface Answer<Value = unknown> {
  value: Value;
  files: Files;
}

export function fileOf({ files }: Answer, name: string): Bytes {
  const file = files.get(name);
  if (!file) throw new Error(`the answer has no ${name}`);
  return file;
}
