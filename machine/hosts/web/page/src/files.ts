// One game's records, states and settings. The player cannot wait, so it works on a copy in
// memory, and each change goes on to IndexedDB; six states would overflow localStorage.

const STORE = "files";

export interface StoredFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
  /** When it was written, as `Date.now()` counts. */
  time: number;
}

/** A file, or the name of one that is gone. */
type Change = StoredFile | string;

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Made with `new`, they last only as long as the page. */
export class Files {
  /** Hears that the browser has refused to keep a change. */
  onLoss: () => void = () => {};
  #files = new Map<string, StoredFile>();
  #database?: IDBDatabase;
  /** To the game's other tabs, so that the player there sees a rival's records and keeps them. */
  #tabs?: BroadcastChannel;
  #isKept = false;

  /** Many games may share an origin, as on itch.io, so each has a database of its own. */
  static async ofGame(id: string): Promise<Files> {
    const files = new Files();
    const name = `x4k/${id}`;
    try {
      const opening = indexedDB.open(name, 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "name" });
      const database = await outcome(opening);
      const stored = await outcome(database.transaction(STORE).objectStore(STORE).getAll());
      for (const file of stored) files.#remember(file);
      files.#tabs = new BroadcastChannel(name);
      files.#tabs.onmessage = (event: MessageEvent<Change>) => files.#remember(event.data);
      files.#database = database;
      files.#isKept = true;
    } catch (error) {
      console.warn("x4k: storage is blocked:", error);
    }
    return files;
  }

  /** Whether all of them will outlast the page. */
  get isKept(): boolean {
    return this.#isKept;
  }

  get(name: string): StoredFile | undefined {
    return this.#files.get(name);
  }

  all(): StoredFile[] {
    return [...this.#files.values()];
  }

  write(name: string, bytes: Uint8Array<ArrayBuffer>): void {
    this.#change({ name, bytes, time: Date.now() });
  }

  remove(name: string): void {
    this.#change(name);
  }

  close(): void {
    this.#database?.close();
    this.#tabs?.close();
  }

  #remember(change: Change): void {
    if (typeof change === "string") this.#files.delete(change);
    else this.#files.set(change.name, change);
  }

  #change(change: Change): void {
    this.#remember(change);
    if (!this.#database) return;
    const lose = (): void => {
      this.#isKept = false;
      this.onLoss();
    };
    try {
      const transaction = this.#database.transaction(STORE, "readwrite");
      transaction.onabort = lose;
      const store = transaction.objectStore(STORE);
      if (typeof change === "string") store.delete(change);
      else store.put(change);
      // A page that is closing does not get to commit by itself.
      transaction.commit();
      this.#tabs?.postMessage(change);
    } catch {
      lose();
    }
  }
}
