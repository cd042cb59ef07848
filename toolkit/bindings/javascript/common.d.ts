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
  /** The index of the option that the rules would take. */
  default: number;
  /** The side that chooses, if the rules name one. */
  by?: string;
  secret?: boolean;
}

export interface BestOptions {
  /** Makes each choice for this goal: a field of the outcome, or "FIELD == LABEL". */
  best?: string;
  /** Only this side's choices are made so. In a run, `choose` is asked only for the others. */
  as?: string;
  /** This side's choices make the goal as small as can be. */
  against?: string;
  /** Options that the first side may not take. */
  without?: string | readonly string[];
}

export interface RunOptions extends BestOptions {
  /** For each choice, in a game too large to solve. */
  playouts?: number;
  /** With neither a seed nor dice, a seed is drawn. */
  seed?: Seed;
  /** The faces that the dice show, in turn: numbers, or the labels of symbols and cards. */
  dice?: readonly (number | string)[];
  /** The answers to the first choices; "default" leaves one to the rules. */
  choices?: readonly Json[];
  /** Answers each further choice with one of its options. */
  choose?: (question: Question) => Json;
  /** Fills in `log.explanation`. */
  explain?: boolean;
  /** Likewise, but only to this many levels. */
  depth?: number;
  stepLimit?: number;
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
}

export interface Simulation extends Odds {
  /** From `low` to `high` is a 95% interval. */
  outcomes: { values: Json[]; probability: number; count: number; low: number; high: number }[];
  trials: number;
  seed: string;
}

/** A resolver, formula, modifier or table. Its outcome has the `result` and each `var` parameter. */
export interface Entry<Arguments, Outcome> {
  (
    ...call: Record<string, never> extends Arguments ? [Arguments?, RunOptions?] : [Arguments, RunOptions?]
  ): Outcome & ("log" extends keyof Outcome ? { readonly $log: Log } : { readonly log: Log });
  odds(values: Arguments, options?: OddsOptions): Odds;
  sim(values: Arguments, options: SimOptions): Simulation;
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
