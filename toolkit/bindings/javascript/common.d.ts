// The types that the package of every ruleset shares.

/** A whole number, or a fraction in lowest terms such as "7/2". One too large for a double is a string too. */
export type Fraction = number | `${number}` | `${number}/${number}`;
/** Axial coordinates. */
export type Hex = { q: number; r: number };
/** A tag, perhaps with its value: "brutal 2". */
export type Valued<Tag extends string> = Tag | `${Tag} ${number}`;
export type List<T> = T[];
export type Per<Key extends string, T> = { [K in Key]: T };
/** Rows of cells, with null off the board. */
export type Board<T> = (T | null)[][];
export type Edges<T> = { a: Hex; b: Hex; value: T }[];

/** A string is read as on the command line: "8 infantry, 2 tank". */
export type ListInput<T> = readonly T[] | string;
export type PerInput<Key extends string, T> = Per<Key, T> | readonly T[];
export type BoardInput<T> = readonly (readonly (T | null)[])[];
export type EdgesInput<T> = readonly { a: Hex | string; b: Hex | string; value: T }[];

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
/** From 0 to 2 ** 64 - 1. */
export type Seed = number | bigint | string;

export interface Question {
  prompt: string;
  options: Json[];
  /** The options as a person would read them. */
  labels: string[];
  /** The index of the option that the rules would take. */
  default: number;
  /** The side that chooses, if the rules name one. */
  by?: string;
  secret?: boolean;
}

/** A die that is to show a face, from `low` to `high`. A symbol die has the label of each among its options too. */
export interface Die {
  prompt: string;
  low: number;
  high: number;
  options: string[];
  labels: string[];
}

/** A step of a call, with the keys that `run --explain --json` gives it. */
export interface TraceEvent {
  kind: string;
  [key: string]: Json;
}

export interface BestOptions {
  /** An outcome, or what `run --json` prints. It gives the parameters that the arguments do not. */
  state?: string | object;
  /** Is asked now and then in long work. To stop it throws a RulesError whose status is "stopped". */
  cancel?: (() => boolean) | { readonly aborted: boolean };
  /** Makes each choice for this goal: a field of the outcome, or "FIELD == LABEL". */
  best?: string;
  /** Only this side's choices are made so. In a run, `choose` is asked only for the others. */
  as?: string;
  /** This side's choices make the goal as small as can be. */
  against?: string;
  /** Options that the first side may not take. */
  without?: string | readonly string[];
}

export interface PlayOptions extends BestOptions {
  /** For each choice, in a game too large to solve. */
  playouts?: number;
  /** With neither a seed nor dice, a seed is drawn. */
  seed?: Seed;
  /** The faces that the dice show, in turn: numbers, or the labels of symbols and cards. */
  dice?: readonly (number | string)[];
  /** The answers to the first choices; "default" leaves one to the rules. */
  choices?: readonly Json[];
  /** Fills in `log.events`. */
  events?: boolean;
  /** Fills in `log.explanation`. */
  explain?: boolean;
  /** Likewise, but only to this many levels. */
  depth?: number;
  stepLimit?: number;
}

export interface RunOptions extends PlayOptions {
  /** Answers each further choice with one of its options. */
  choose?: (question: Question) => Json;
  /** Gives the face of each further die, in place of the seed's. */
  roll?: (die: Die) => number | string;
}

export interface AsyncOptions extends PlayOptions {
  choose?: (question: Question) => Json | PromiseLike<Json>;
  roll?: (die: Die) => number | string | PromiseLike<number | string>;
}

export interface StartOptions extends PlayOptions {
  /** Waits at each die too. */
  askDice?: boolean;
}

export interface OddsOptions extends BestOptions {
  /** The parts of the outcome to tell apart, such as "result" or "a.strength". */
  of?: string | readonly string[];
  /** Counts only the outcomes where this bool part is true. */
  given?: string;
  /** In bytes. */
  memoryLimit?: number;
}

export interface SimOptions extends OddsOptions {
  trials: number;
  playouts?: number;
  seed?: Seed;
  /** Calls the rules once a trial, as a game would. */
  plain?: boolean;
  stepLimit?: number;
}

/** How an outcome came about: enough to play it again. */
export interface Log {
  /** Null where the dice were given. */
  seed: string | null;
  dice: number[];
  /** What each die showed, if any was a symbol or a card. */
  faces?: (number | string)[];
  choices: Json[];
  notes: string[];
  explanation?: string;
  events?: TraceEvent[];
}

/** The spread of one part of an outcome. */
export interface Summary {
  field: string;
  mean?: number;
  deviation?: number;
  values: { value: Json; probability: number }[];
}

export interface Odds {
  fields: string[];
  /** Each with a value for each field, ascending. */
  outcomes: { values: Json[]; probability: number }[];
  summary: Summary[];
  /** Where outcomes have no end, the chance of those not listed. */
  left_out?: number;
  /** What best play came to. */
  best?: { value: number; [key: string]: Json };
}

export interface Simulation extends Odds {
  /** From `low` to `high` is a 95% interval. */
  outcomes: { values: Json[]; probability: number; count: number; low: number; high: number }[];
  trials: number;
  seed: string;
}

export type Logged<Outcome> = Outcome & ("log" extends keyof Outcome ? { readonly $log: Log } : { readonly log: Log });

/** A call that waits at each `question` for an `answer`. When there is no more to ask, it has an `outcome`. */
export interface Playthrough<Outcome> {
  readonly question: Question | Die | null;
  readonly outcome: Logged<Outcome> | null;
  /** All that has happened so far. */
  readonly log: Log;
  /** Plays on with one of the options, or a face. After an error it is as it was. */
  answer(answer: Json): void;
  /** Text for `resume`, in any language's package of these rules. It holds the seed and any secret choices. */
  save(): string;
}

/** With a `state`, any argument may be left out. */
type Call<Arguments, Options> =
  | (Record<string, never> extends Arguments ? [Arguments?, Options?] : [Arguments, Options?])
  | [Partial<Arguments>, Options & { state: string | object }];

/** A resolver, formula, modifier or table. Its outcome has the `result` and each `var` parameter. */
export interface Entry<Arguments, Outcome> {
  (...call: Call<Arguments, RunOptions>): Logged<Outcome>;
  /** Awaits each answer of `choose` and `roll`. */
  runAsync(...call: Call<Arguments, AsyncOptions>): Promise<Logged<Outcome>>;
  /** Plays until there is a question. */
  start(...call: Call<Arguments, StartOptions>): Playthrough<Outcome>;
  resume(saved: string, options?: Pick<BestOptions, "cancel">): Playthrough<Outcome>;
  odds(...call: Call<Arguments, OddsOptions>): Odds;
  sim(...call: Call<Arguments, SimOptions> & { 1: SimOptions }): Simulation;
}

export interface TypeDescription {
  kind: string;
  name: string;
  doc?: string;
  low?: number;
  high?: number;
  clamps?: boolean;
  limit?: number;
  key?: TypeDescription;
  item?: TypeDescription;
  labels?: string[];
  titles?: string[];
  valued?: string[];
  fields?: FieldDescription[];
  rows?: { [field: string]: Json }[];
}

export interface FieldDescription {
  name: string;
  type: TypeDescription;
  doc?: string;
  var?: boolean;
  default?: Json;
}

export interface EntryDescription {
  name: string;
  kind: string;
  doc?: string;
  rolls: boolean;
  chooses: boolean;
  /** Where `players play` or `players see` names it, a number that ascends in the order written. */
  played?: number;
  seen?: number;
  parameters: FieldDescription[];
  result: TypeDescription | null;
}

/** How the map is numbered, where the rules say. `column` and `row` are those of its top-left hex. */
export interface Numbering {
  column: number;
  row: number;
  lettered?: boolean;
  rows_first?: boolean;
  doubled_letters?: boolean;
  padded?: boolean;
  columns_descend?: boolean;
  rows_descend?: boolean;
  /** 1 for down or right, -1 for up or left. */
  slant?: number;
}

/** As `describe --json` prints it. */
export interface Description {
  name: string;
  doc?: string;
  hash: string;
  layout: string;
  numbering?: Numbering;
  types: TypeDescription[];
  entries: EntryDescription[];
}

export interface Ruleset {
  readonly $description: Description;
}

/** A fault in the rules or in the arguments. */
export class RulesError extends Error {
  /** "refused" for a failed `require`; otherwise "bad_argument", "out_of_range" and so on. */
  status: string;
  file?: string;
  line?: number;
  column?: number;
}
