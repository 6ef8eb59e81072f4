// The shapes that server/protocol.py sends, as far as this client reads them.

// biome-ignore lint/suspicious/noExplicitAny: a game's own data has no shape that a client knows
export type Json = any;
export type Fields = Record<string, Json>;
export type Command = { type: string } & Fields;
export type GameEvent = { type: string } & Fields;
export type Role = "gm" | "player" | "spectator";
export type Visibility = "table" | "gm" | "blind";
export type Status = "stands" | "void" | "lapsed";

export interface Schema {
  title?: string;
  $ref?: string;
  type?: string;
  format?: string;
  description?: string;
  default?: Json;
  examples?: Json[];
  enum?: Json[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;
  items?: Schema;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  /** On a command's field: only the GM may give it. */
  gm_only?: boolean;
  /** Whether the order of a list's items matters. Only this client sets it. */
  ordered?: boolean;
  /** On a sheet: whether only the fields that were given are meant. Only this client sets it. */
  partial?: boolean;
  /** On a sheet's field: it is what a pool began with, and does not follow the pool. */
  starting_value?: boolean;
  /** On a field: a form may fold it away. */
  seldom_needed?: boolean;
  /** On a sheet's field: no stat tells all of it, so the character sheet lists it. */
  listed?: boolean;
  /** On a name within a sheet: the field of the sheet whose choices it shares. */
  choices_of?: string;
  /** On a table of a sheet: each row is named for a character. */
  keyed_by_character?: boolean;
  /** On a character: the choice is public, so no hidden one is offered. Only this client sets it. */
  known_to_table?: boolean;
  /** On a character: it may be the one whose command it is. Only this client sets it. */
  oneself?: boolean;
  /** On a sheet's field: what a new character's form starts with, in place of the default. */
  suggested?: Json;
}

export interface Term {
  source: string;
  value: string;
}

export interface Power {
  id: string;
  name: string;
  group: string;
  summary: string;
  facts: Term[];
}

export interface OptionalPack {
  id: string;
  name: string;
  summary: string;
}

export interface Description {
  presets: { name: string; summary: string; options: Fields }[];
  id: string;
  title: string;
  summary: string;
  sheet: Schema;
  options: Schema;
  commands: Record<
    string,
    { gm_only: boolean; amendable: boolean; public: boolean; schema: Schema }
  >;
  definitions: Record<string, Schema>;
  conditions: Record<string, string>;
  visible_conditions: string[];
  idle_conditions: string[];
  out_conditions: string[];
  powers: Power[];
  optional_packs: OptionalPack[];
  homebrew: boolean;
  imports_from: string[];
  edition: string;
  stat_block_example: string | null;
  player_fields: string[];
  sheet_choices: Record<string, Record<string, string>>;
  request_form: { type: string; asks: Ask[]; spends: string[] } | null;
}

export interface Pool {
  value: number;
  held: number;
  max: number | null;
}

export interface Effect {
  id: string;
  name: string;
  power: string | null;
  note: string;
  lasts: string;
  holds: Record<string, number>;
  droppable: boolean;
}

export interface Character {
  name: string;
  scene: string;
  npc: boolean;
  hidden: boolean;
  retired: boolean;
  pronouns: string;
  sheet: Fields | null;
  clock: number;
  pools: Record<string, Pool>;
  effects: Effect[];
  cooldowns: { power: string; name: string; note: string }[];
  conditions: string[];
  marks: string[];
  private_notes: string;
  offers: { entry: number; command: Command; label: string }[];
  position: Point | null;
}

/** In metres. x runs east and y runs south. */
export interface Point {
  x: number;
  y: number;
}

export interface Piece {
  id: number;
  shape: "box" | "circle";
  centre: Point;
  width: number;
  height: number;
  label: string;
}

export interface Scene {
  name: string;
  combat: { order: string[]; round: number; turn: string | null } | null;
  acting: string | null;
  acted: string[];
  delayed: string[];
  private: boolean;
  guests: string[];
  agreed: string[];
  skip_from: string | null;
  scenery: Piece[];
}

export interface Thread {
  scene: string;
  name: string;
  private: boolean;
  closed: boolean;
  unread: number;
  /** The page's own: the first unread entry, if it came during this visit. */
  first?: number;
}

export interface Waiting {
  kind:
    | "turn"
    | "skip"
    | "truce"
    | "request"
    | "reaction"
    | "invitation"
    | "answer"
    | "contest"
    | "proposal";
  key: string;
  text: string;
  scene?: string;
  character?: string;
  entry?: number;
}

export interface Resting {
  minutes: number | null;
  rates: { label: string; fields: Fields; pool: string; per_hour: number; gain: number }[];
}

export interface Paragraph {
  spans: { text: string; emphasis?: boolean; strong?: boolean }[];
  quoted?: number;
}

export interface Seat {
  name: string;
  role: Role;
  characters: string[];
}

export interface Remedy {
  type: "void" | "restore" | "reroll" | "overrule" | "replace";
  roll?: string;
  character?: string;
  success?: boolean;
  changes?: Fields;
}

export interface Contest {
  id: number;
  remedy?: Remedy;
  entry: number;
  seat: string;
  reason: string;
}

export interface RollRequest {
  entry: number;
  label: string;
  waiting: string[];
  answers: { character: string; entry: number; total: number; success: boolean | null }[];
}

export interface Proposal {
  seat: string;
  character: string;
  entry: number;
  name: string | null;
  pronouns: string | null;
  sheet: Fields;
  /** Null for a new character. */
  was: Fields | null;
  changes: string[];
  /** The GM's reason, perhaps blank. Null while it waits for an answer. */
  sent_back: string | null;
}

export interface Template {
  name: string;
  summary: string;
  sheet: Fields;
}

export interface Finding {
  path: (string | number)[];
  message: string;
  kind: "problem" | "query";
}

export interface Allowance {
  name: string;
  spent: string;
  allowed: string;
  balance: number;
  note: string;
}

export interface SheetReview {
  findings: Finding[];
  budget: Allowance[];
  warnings: string[];
  replacements: Fields;
  followers: { path: Finding["path"]; value: string; note: string }[];
  tidied: Fields | null;
}

export interface State {
  requests: RollRequest[];
  name: string;
  ruleset: string;
  options: Fields;
  packs: string[];
  session: number;
  session_open: boolean;
  scenes: Record<string, Scene>;
  seats: Record<string, Seat>;
  revoked: Record<string, Seat>;
  archived: boolean;
  contests: Contest[];
  proposals: Proposal[];
  characters: Record<string, Character>;
}

export interface Die {
  face: number;
  sides: number;
  kind: string;
  depth: number;
}

export interface Roll {
  character: string;
  roll: string;
  label: string;
  total: number;
  target: number | null;
  success: boolean | null;
  terms: Term[];
  target_terms: Term[];
  dice: Die[];
  under: boolean;
  flags: string[];
  entered: boolean;
  overruled: boolean;
  attempt: number;
}

export interface Telling {
  events: GameEvent[];
  lines: string[];
  /** For each line, the places of its events. An update with no lines leaves it out. */
  line_events?: number[][];
  /** Its post or whisper, if that has any markup. */
  prose?: Paragraph[];
}

interface Entry extends Telling {
  scene?: string | null;
  scene_name?: string;
  /** It cannot be undone, whatever its command usually allows. */
  final?: boolean;
  seq: number;
  head: string;
  seat: string;
  at: string;
  command: Command | null;
}

export interface Added {
  entry: number;
  character: string;
  name: string;
}

export interface Card extends Entry {
  /** A card that was made from an update has none. */
  additions?: Added[];
  private_with?: number | null;
  session: number;
  corrected: Command | null;
  private: boolean;
  status: Status;
  as_played: Telling | null;
}

export interface Update extends Entry {
  characters: Record<string, Character>;
  removed?: string[];
  table?: Omit<State, "characters">;
  private?: boolean;
  revised_from?: number;
  stale_menus?: string[];
  new_edition?: boolean;
}

export interface Accepted {
  seq: number;
  head: string;
  events: GameEvent[];
  result: { token?: string; url?: string };
}

export interface Ask {
  field: string;
  required?: boolean;
  /** Whether something other than the choices may be typed. Only this client sets it. */
  open?: boolean;
  choices?: Record<string, string> | null;
  row_choices?: Record<string, string> | null;
  label?: string | null;
  help?: string | null;
  oneself?: boolean;
}

export interface Ring {
  label: string;
  metres: number;
}

export interface Action {
  label: string;
  group: string;
  command: Command;
  visibilities: Visibility[];
  asks: Ask[];
  prompt: boolean;
  refusal: { code: string; message: string } | null;
  facts?: Term[];
  odds?: Odds | null;
  /** Around the character who acts, the nearest first. */
  reach?: Ring[];
  /** Around the spot or the character that is aimed at. */
  area?: Ring[];
}

export interface Stat {
  under: string | null;
  group: string;
  name: string;
  value: string;
  terms: Term[];
}

export interface Menu {
  actions: Action[];
  stats: Stat[];
}

export interface RollOdds {
  label: string;
  dice: string;
  target: number | null;
  success: number | null;
  terms: Term[];
  target_terms: Term[];
  spread: [number, number][];
}

export interface Odds {
  success: number | null;
  rolls: RollOdds[];
  unaided: number | null;
  cost: Term[];
  note: string;
}

interface Movement {
  entry: number;
  change: number;
  why: string;
}

export interface Ledger {
  lines: (Movement & { seat: string; at: string; held: number; value: number })[];
  undone: (Movement & { reason: string })[];
  more: boolean;
}

export interface EntryChange {
  entry: number;
  was: Status;
  status: Status;
  kind: "edited" | "lapse" | "outcome" | "detail" | "routine";
  before: string[];
  after: string[];
  new_dice: string[];
  uncertain: boolean;
  other_rules: boolean;
}

export interface Forecast {
  entries: EntryChange[];
  characters: Record<
    string,
    {
      before: Character | null;
      after: Character | null;
      lines: string[];
      uncertain: boolean;
      position_uncertain: boolean;
    }
  >;
  table: string[];
  cautions: string[];
  certain: boolean;
}

export interface Preview extends Forecast {
  head: string;
  on_success: Forecast | null;
  on_failure: Forecast | null;
}

export interface ShownPreview {
  entry: number | null;
  lines: string[];
  preview: Preview | null;
  edits: Fields[];
}

export interface SeatLink {
  seat: string;
  token: string;
  url: string;
  qr_code: string[];
}

export interface Lobby {
  games: Description[];
  tables: {
    table: string;
    name: string;
    ruleset: string;
    archived: boolean;
    last_played: string | null;
    cast: string[];
    links: SeatLink[];
  }[];
  url: string;
  local_only: boolean;
  temporary: boolean;
  addresses: { address: string; adapter: string }[];
}

export interface ActorImport {
  name: string;
  npc: boolean;
  character: string;
  warnings: string[];
  packs: OptionalPack[];
  differences: { field: string; was: string | null; now: string | null }[];
  commands: Command[];
}

export interface PastedCharacter {
  name: string;
  sheet: Fields;
  warnings: string[];
  packs: OptionalPack[];
  summary: { heading: string; text: string }[];
}

export interface LibraryNpc {
  name: string;
  sheet: Fields;
  pronouns: string;
  summary: string;
}

export interface Library {
  npcs: LibraryNpc[];
  stock: LibraryNpc[];
}

export interface Gauge {
  path: string;
  pool?: string;
  ladder?: string[];
}
