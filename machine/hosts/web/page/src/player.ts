// A game with all that surrounds it: cover, toolbar, inspector, touch pad and dialogs. It fills
// whatever element it is given, and several may share a page.

import "./player.css";
import { Files } from "./files";
import { type Keys, keyCaps, listenToKeys } from "./input/keyboard";
import { listenToPointer, listenToWheel } from "./input/pointer";
import { createTextField } from "./input/text-field";
import { TouchPad } from "./input/touch-pad";
import { Machine } from "./machine";
import type { Command, Hotkey, InputSink, Message, Surface } from "./protocol";
import { Runner, type Status } from "./runner";
import { canvasOf } from "./screen";
import { Speaker } from "./sound/speaker";
import { aboutContents } from "./ui/about";
import { type CartridgeFacts, Cover } from "./ui/cover";
import { showDialog } from "./ui/dialog";
import { download, element, fileStem } from "./ui/dom";
import { Notes } from "./ui/notes";
import { NOT_KEPT, savesContents } from "./ui/saves";
import { Toolbar } from "./ui/toolbar";

/** As in every x4k. */
export const MAX_FILE_BYTES = 32 << 20;
const SETTINGS_FILE = "settings.toml";
const IS_TOUCH_FIRST = matchMedia("(pointer: coarse)").matches;

export interface PlayerOptions {
  module: WebAssembly.Module;
  cartridge: Uint8Array;
  /** The bundle of sound/worklet.ts. */
  workletUrl: string;
  /** Licences, as plain text. */
  notices: string;
  /** Names the database of records, states and settings, in place of the game's id. */
  storageName?: string;
  /** The settings.toml of a visitor who has none yet. */
  settings?: string;
  /** Takes what the program prints, in place of the browser's console. */
  print?: (text: string) => void;
  /** It takes the focus only when it is asked to, as beside an editor. */
  leavesFocus?: boolean;
  /** It takes a debug build that is over the budget, as `x4k run --debug` does. */
  allowsDebug?: boolean;
}

function insertion({ allowsDebug }: PlayerOptions): Command {
  return allowsDebug ? "insert_debug" : "insert";
}

/** Why a started game stands still. */
type Hindrance = "hidden" | "off screen" | "dialog" | "held" | "closed";

export class Player {
  readonly element = element("div", { class: "x4k" });
  readonly machine: Machine;
  readonly runner: Runner;
  /** From the start on, as a browser warns of a sound device that is opened unasked. */
  speaker?: Speaker;
  #options: PlayerOptions;
  #cartridge: CartridgeFacts;
  #keys: Keys;
  #life = new AbortController();
  #hindrances = new Set<Hindrance>();
  #notes = new Notes();
  #debugText = new TextDecoder();
  #shown = { inspecting: false, muted: false };
  #panes: Record<Surface, HTMLElement>;
  #cover: Cover;
  #toolbar: Toolbar;
  #touchPad: TouchPad;
  #send: InputSink = (input) => this.runner.input("game", input);

  /** Shows the cover in `parent`. */
  static async create(parent: HTMLElement, options: PlayerOptions): Promise<Player> {
    const machine = await Machine.create(options.module);
    const cartridge = machine.ask("cartridge", insertion(options), options.cartridge);
    machine.files = await Files.ofGame(options.storageName ?? cartridge.label.id);
    if (options.settings && !machine.files.get(SETTINGS_FILE))
      machine.files.write(SETTINGS_FILE, new TextEncoder().encode(options.settings));
    const player = new Player(machine, cartridge, await keyCaps(), options);
    parent.append(player.element);
    const { image, place } = machine.ask("picture", "pose");
    player.#cover.showPicture(machine.image(image), place);
    // An iframe does not take the keys from the page around it until it is clicked.
    if (document.hasFocus() && !options.leavesFocus)
      player.#cover.playButton.focus({ preventScroll: true });
    return player;
  }

  private constructor(
    machine: Machine,
    cartridge: CartridgeFacts,
    caps: Keys["caps"],
    options: PlayerOptions,
  ) {
    this.machine = machine;
    this.#cartridge = cartridge;
    this.#options = options;
    this.#keys = { bindings: new Map(), caps };
    machine.listener = (message) => this.#hear(message);
    machine.files.onLoss = () => this.#notes.flash(NOT_KEPT);
    this.#notes.set(NOT_KEPT, !machine.files.isKept);
    const lacks: Hotkey[] = document.fullscreenEnabled ? [] : ["fullscreen"];
    const entropy = Math.floor(Math.random() * 2 ** 32);
    machine.send({ open: { entropy, lacks, has_keyboard: !IS_TOUCH_FIRST } });

    this.runner = new Runner(machine);
    for (const key_cap of caps) this.#send({ key_cap });
    this.runner.onStatus = (status) => this.#showStatus(status);
    this.runner.onFailure = (error) => {
      console.error(error);
      this.#notes.set(`The player has failed. Reload the page to go on. (${error})`, true);
    };
    this.#panes = { game: this.#createPane("game"), inspector: this.#createPane("inspector") };
    listenToWheel(this.#panes.inspector, (input) => this.runner.input("inspector", input));
    const textField = this.#panes.game.appendChild(createTextField(this.#send));
    this.#touchPad = new TouchPad(this.#send);
    this.#cover = new Cover(cartridge, this.#keys, () => this.start());
    this.#toolbar = new Toolbar(cartridge.label.title, {
      send: this.#send,
      saves: () => this.#showSaves(),
      keyboard: () => (textField.matches(":focus") ? this.#panes.game : textField).focus(),
      togglePad: () => this.element.classList.toggle("x4k-padless"),
      fullscreen: () => this.#toggleFullscreen(),
      about: () =>
        this.#showDialog(
          cartridge.label.title,
          aboutContents(this.#cartridge, this.#keys, options.notices),
        ),
    });
    const { game, inspector } = this.#panes;
    this.#toolbar.element.addEventListener("mousedown", (event) => {
      // The keys stay with the game, or come back to it.
      event.preventDefault();
      if (!this.#hasKeys) game.focus({ preventScroll: true });
    });
    const parts = [this.#toolbar.element, game, inspector, ...this.#touchPad.halves];
    const deck = element(
      "div",
      { class: "x4k-deck" },
      ...parts,
      this.#cover.element,
      this.#notes.element,
    );
    this.element.append(deck);
    this.#followTouch();
    this.#followVisibility();
    this.#acceptDrops();
    addEventListener("gamepadconnected", () => this.start(), { signal: this.#life.signal });
  }

  /** Takes the cover away and powers on. Without a gesture of the user's, sound waits for one. */
  start(): void {
    if (this.speaker) return;
    this.speaker = new Speaker(this.#options.workletUrl, this.#life.signal);
    this.speaker.onReport = () => this.runner.advance();
    this.machine.send("play");
    this.#cover.element.remove();
    this.element.classList.add("x4k-started");
    if (!this.machine.files.isKept) this.#notes.flash(NOT_KEPT);
    if (!this.#options.leavesFocus) this.focus();
    this.#runIfFree();
  }

  /** Gives the game the keys. */
  focus(): void {
    this.#panes.game.focus({ preventScroll: true });
  }

  /** Restarts with a new build of the same game. The inspector stays open. */
  takeBuild(cartridge: Uint8Array): void {
    this.#cartridge = this.machine.ask("cartridge", insertion(this.#options), cartridge);
  }

  /** Stops the game, or lets it go on. */
  hold(isHeld: boolean): void {
    this.#hinder("held", isHeld);
  }

  showInspector(isShown = true): void {
    this.start();
    if (this.element.classList.contains("x4k-inspecting") === isShown) return;
    // The page around it may need the room before the next turn.
    if (!isShown) this.element.classList.remove("x4k-inspecting");
    for (const down of [true, false]) this.#send({ hotkey: ["inspector", down] });
  }

  /** Writes the newest records, and leaves the page. */
  close(): void {
    this.#hinder("closed", true);
    this.#life.abort();
    this.machine.files.close();
    this.element.remove();
  }

  get #hasKeys(): boolean {
    return document.hasFocus() && this.element.contains(document.activeElement);
  }

  #createPane(surface: Surface): HTMLElement {
    const screen = this.runner[surface];
    const label = surface === "game" ? this.#cartridge.label.title : "Inspector";
    const pane = element(
      "div",
      { class: `x4k-pane x4k-${surface}`, tabindex: "0", role: "application", "aria-label": label },
      screen.canvas,
    );
    const send: InputSink = (input) => this.runner.input(surface, input);
    listenToKeys(pane, this.#keys, send);
    listenToPointer(screen, send);
    return pane;
  }

  #followTouch(): void {
    const { classList } = this.element;
    classList.toggle("x4k-touch", IS_TOUCH_FIRST);
    // A laptop with a touch screen says that its pointer is fine. The layout waits for the finger
    // to lift, so that nothing moves from under it.
    this.element.addEventListener("click", (event) => {
      if (event.pointerType === "touch") classList.add("x4k-touch");
    });
    addEventListener("blur", () => this.#touchPad.release(), { signal: this.#life.signal });
  }

  #followVisibility(): void {
    const { signal } = this.#life;
    const follow = (): void => this.#hinder("hidden", document.hidden);
    document.addEventListener("visibilitychange", follow, { signal });
    addEventListener("pageshow", follow, { signal });
    addEventListener("pagehide", () => this.#hinder("hidden", true), { signal });
    follow();
    const observer = new IntersectionObserver((entries) =>
      this.#hinder("off screen", !entries.at(-1)?.isIntersecting),
    );
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  #acceptDrops(): void {
    this.element.addEventListener("dragover", (event) => event.preventDefault());
    this.element.addEventListener("drop", (event) => {
      event.preventDefault();
      const file = event.dataTransfer?.files[0];
      if (file) this.#load(file);
    });
  }

  #hinder(hindrance: Hindrance, holds: boolean): void {
    if (holds) this.#hindrances.add(hindrance);
    else this.#hindrances.delete(hindrance);
    this.#runIfFree();
  }

  #runIfFree(): void {
    if (!this.speaker) return;
    const isFree = this.#hindrances.size === 0;
    this.speaker.want(isFree);
    if (isFree) {
      this.runner.run();
    } else {
      this.#touchPad.release();
      this.runner.pause();
    }
  }

  #showStatus(status: Status): void {
    const hadKeys = this.#hasKeys;
    this.element.classList.toggle("x4k-keyless", !hadKeys);
    this.#notes.set("Click or press a key for sound", this.speaker?.needsGesture ?? false);
    const { inspecting, muted } = this.#shown;
    if (status.inspecting === inspecting && status.muted === muted) return;
    this.#shown = status;
    this.#toolbar.show(status);
    if (status.inspecting === inspecting) return;
    this.element.classList.toggle("x4k-inspecting", status.inspecting);
    if (this.#options.leavesFocus && !hadKeys) return;
    this.#panes[status.inspecting ? "inspector" : "game"].focus({ preventScroll: true });
  }

  #hear(message: Message): void {
    const { machine } = this;
    switch (message.type) {
      case "sound":
        this.speaker?.play(machine.samples(message.samples));
        break;
      case "keys":
        this.#keys.bindings = new Map(message.keys);
        break;
      case "printed": {
        const text = this.#debugText.decode(machine.bytes(message.bytes), { stream: true });
        if (this.#options.print) this.#options.print(text);
        else console.log(text.replace(/\n$/, ""));
        break;
      }
      case "warning":
        console.warn(`x4k: ${message.text}`);
        break;
      case "fullscreen":
        this.#toggleFullscreen();
        break;
      case "screenshot":
        canvasOf(machine.image(message.image)).toBlob((png) => png && this.#download("png", png));
        break;
      case "download":
        this.#download(message.ending, machine.bytes(message.bytes));
        break;
    }
  }

  #download(ending: string, contents: BlobPart): void {
    download(`${fileStem(this.#cartridge.label.title)}.${ending}`, contents);
  }

  #toggleFullscreen(): void {
    const change = document.fullscreenElement
      ? document.exitFullscreen()
      : this.element.requestFullscreen();
    change.catch(() => this.#notes.flash("The browser did not allow full screen"));
  }

  #showDialog(title: string, contents: Node[]): void {
    this.#hinder("dialog", true);
    showDialog(this.element, title, contents).addEventListener("close", () => {
      this.#hinder("dialog", false);
      this.focus();
    });
  }

  #showSaves(): void {
    this.machine.send("flush");
    const contents = savesContents(this.machine.files, {
      downloadState: () => this.machine.send("snapshot"),
      load: (file) => this.#load(file),
    });
    this.#showDialog("Saves", contents);
  }

  async #load(file: File): Promise<void> {
    this.start();
    this.element.querySelector("dialog")?.close();
    try {
      if (file.size > MAX_FILE_BYTES) throw new Error("it is over the limit of 32 MiB");
      this.machine.send("load", new Uint8Array(await file.arrayBuffer()));
      this.#notes.flash(`Loaded ${file.name}`);
    } catch (error) {
      this.#notes.flash(
        `${file.name} was not loaded: ${error instanceof Error ? error.message : error}`,
      );
    }
  }
}
