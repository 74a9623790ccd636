// What the page and the WebAssembly module say to each other. ../../src/protocol.rs has the same
// types, and explains them.

export type Surface = "game" | "inspector";

/** Those that the page has buttons for, as the settings spell them. */
export type Hotkey = "menu" | "inspector" | "rewind" | "mute" | "fullscreen";

/** The bits of a pad. */
export const PAD = { up: 1, down: 2, left: 4, right: 8, start: 16, a: 32, b: 64, select: 128 };

export type Input =
  | { key_down: { code: string; text: string | null; repeat: boolean } }
  | { key_up: string }
  | { key_cap: [code: string, letter: string] }
  | { text: string }
  | { pointer: [x: number, y: number] }
  | { mouse: { right: boolean; down: boolean } }
  | { wheel: number }
  | { button: { port: number; name: string; down: boolean } }
  | { stick: { port: number; axis: number; held: number } }
  | { unplugged: number }
  | { hotkey: [hotkey: Hotkey, down: boolean] };

export type InputSink = (input: Input) => void;

export type Command =
  | "insert"
  | "insert_debug"
  | "pose"
  | { open: { entropy: number; lacks: Hotkey[]; has_keyboard: boolean } }
  | "play"
  | { input: [Surface, Input] }
  | { turn: number }
  | { draw: [width: number, height: number] }
  | { draw_inspector: [width: number, height: number, cost: number | null] }
  | "picture"
  | "snapshot"
  | "load"
  | "flush";

export interface Label {
  id: string;
  title: string;
  description: string;
  controls: string;
}

/** Numbers in the module's memory, which last until the next command. */
export type Lent = [address: number, count: number];

export interface Image {
  width: number;
  pixels: Lent;
}

export type Place = [left: number, top: number, width: number, height: number];

export type Message =
  | { type: "refused"; text: string }
  | { type: "cartridge"; label: Label; stored: number; budget: number | null }
  | { type: "keys"; keys: [code: string, pads: [number, number]][] }
  | { type: "turned"; due: number; frame: number; inspecting: boolean; muted: boolean }
  | { type: "sound"; samples: Lent }
  | { type: "printed"; bytes: Lent }
  | { type: "warning"; text: string }
  | { type: "fullscreen" }
  | { type: "picture"; image: Image; place: Place }
  | { type: "screenshot"; image: Image }
  | { type: "download"; ending: string; bytes: Lent };

export type MessageOf<Type extends Message["type"]> = Extract<Message, { type: Type }>;
