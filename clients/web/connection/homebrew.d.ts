// The answers to the queries with which a GM writes powers.

import type { Fields, Json, Odds, Power } from "./wire.js";

export interface Shape {
  kind: "value" | "flag" | "list" | "table" | "group" | "fixed";
  choices?: [value: Json, label: string][];
  takes?: ("text" | "id" | "whole" | "fraction")[];
  longest?: number;
  example?: string;
  item?: Shape;
  key?: Shape;
  groups?: string[];
}

export interface Part {
  name: string;
  title: string;
  shape: Shape;
  help?: string;
  required?: boolean;
  first?: boolean;
  default?: Json;
  creates?: string;
}

export interface Group {
  title: string;
  parts: Part[];
  help?: string;
  tag?: [field: string, value: Json];
}

export interface Shapes {
  power: Shape;
  groups: Record<string, Group>;
}

export interface Listed {
  id: string;
  name: string;
  group: string;
  standing: "original" | "changed" | "added" | "removed";
  fields: Fields;
}

export interface Homebrew {
  powers: Listed[];
  form: Shapes;
  example: string;
  pack: string | null;
}

export interface Draft {
  fields: Fields;
  power?: string | null;
}

export interface Fault {
  path: string;
  where: string;
  message: string;
}

export interface PowerReview {
  problems: Fault[];
  card: Power | null;
  chances: { label: string; odds: Odds }[];
  odds_note: string;
  notes: string[];
}

export interface Removal {
  losses: { name: string; powers: string[] }[];
  needed_by: string[];
}

export interface ListedRow {
  row: number;
  name: string;
  draft: Draft;
  problems: Fault[];
  card: Power | null;
  same: boolean;
}

export interface PowerList {
  columns: { heading: string; field: string | null; sample: string }[];
  fields: Record<string, string>;
  rows: ListedRow[];
  notes: string[];
}
