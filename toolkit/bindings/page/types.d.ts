// What the table needs from its host, and the shapes that its modules share.

import { Description, EntryDescription, Hex, Json, TypeDescription } from "../javascript/common.js";

export type Message = { [key: string]: any };

// ---- The host ----

/** Answers the requests of `rulec serve`, away from the page's thread. The table sends one at a time. */
export interface Engine {
  /** Gives the answer, with its `ok` and any `error`. */
  send(request: Message): Promise<Message>;
  /** Stops the request in hand, whose promise need never settle. The next must still be answered. */
  cancel(): void;
}

/** Where the table keeps what it shows, as the text that follows a link's `#`. */
export interface Address {
  read(): string;
  /** A step is one that Back should take back. */
  write(text: string, isStep: boolean): void;
  /** Tells of changes that the table did not make, until the signal ends. */
  listen?(changed: () => void, signal: AbortSignal): void;
  /** The whole link. With none, the table offers no link. */
  link?(): string;
}

export interface BoardDescription {
  name: string;
  type: TypeDescription;
  value: any[];
  readers: string[];
}

/** The answer to `{"command": "describe", "boards": true}`. */
export interface Rules extends Description {
  boards?: BoardDescription[];
}

// ---- What a run with `"watch": true` adds ----

export interface Watch {
  /** A piece has the group that it came in, and a figure none. */
  things: { name: string; group: string | null; type: TypeDescription }[];
  /** `notes` had been said by then, or it is -1 for the start. A piece's value is its changed fields, or null once gone. */
  changes: { notes: number; thing: number; value: any; seen?: Message }[];
  answers: { notes: number; prompt: string; answer: string; by?: string; secret?: boolean; forced?: boolean }[];
  /** Beside a question: the piece that each option is, and that each value in the prompt is; or -1. */
  offer?: { type: TypeDescription; pieces: number[]; about: number[] };
}

// ---- What is on the table ----

/** `aim` is a goal for best play. With none, the computer does as the rules suggest. */
export type Seat = { computer: boolean; aim: string };
/** By side. Choices that name no side are under "". */
export type Seats = Map<string, Seat>;

/** All that it takes to play a battle again. Unless it `asks`, the rules make the choices that are not listed. */
export interface Battle {
  values: Message;
  seed: string;
  choices: Json[];
  asks: boolean;
}

export type View = "play" | "odds" | "matchups";

/** What a player has done with one entry. A link holds the part that is on the screen. */
export interface Desk {
  entry: EntryDescription;
  view: View;
  values: Message;
  /** For the next battle, or "" for new dice. */
  seed: string;
  battle: Battle | null;
  seats: Seats;
  /** The parts that are charted, the outcome that is mapped and its rows; or null for the usual. */
  charted: string[] | null;
  measure: string | null;
  rows: string[] | null;
  /** The table as it was last laid out with no fault. */
  opening?: import("./timeline.js").Timeline;
}

/** What a view is given to show a desk with. */
export interface Stage {
  schema: import("./values.js").Schema;
  desk: Desk;
  task: import("./task.js").Task;
  show(...children: import("./dom.js").Child[]): void;
  /** Says what is going on. Work that is `busy` can be stopped. */
  say(status: string, isBusy?: boolean): void;
  /** Changes the desk, as a step, and shows it anew. */
  go(change: Partial<Desk>): void;
  /** Shows any fault that later work ends in. */
  attend(work: Promise<unknown>): void;
  /** Brings the address up to date with the desk. */
  record(): void;
}

export interface Counter {
  name: string;
  at: Hex;
  /** Where it has come from. */
  from?: Hex;
  colour: number;
  /** How full its first bar is, from 0 to 1. */
  share?: number;
  /** Its place among the things that are watched. */
  thing?: number;
}
