// The result of the `proof` query, and what is inside its entries.

import type { Json } from "../connection/wire.js";

export interface Sealed {
  seq: number;
  hash: string;
  parts: { audience: string; commitment: string; salt?: string; body?: string }[];
}

export interface Proof {
  entry: number;
  entries: Sealed[];
  chain: { after: number; previous: string; links: string[][]; head: string }[];
  table: string;
  latest: number;
  names: Record<string, string>;
  rules: { outcome: string; cause: string };
}

export interface Finding {
  topic: "dice" | "chain" | "rules";
  status: "holds" | "fails" | "waiting" | "unchecked";
  text: string;
}

export interface Answer {
  entry: number;
  story: string[];
  findings: Finding[];
}

export interface Die {
  face: number;
  sides: number;
  kind: string;
  index: number;
  depth: number;
}

export interface Throw {
  character: string;
  roll: string;
  attempt: number;
  dice: Die[];
  entered: boolean;
}

/** One audience's events and dice for the entry numbered `entry`. */
export interface Share {
  entry: number;
  audience: string;
  events: Json[];
  dice: Throw[];
}

export interface Entry {
  seq: number;
  stamp: { seat: string; key: string };
  shares: Share[];
  revisions: Share[];
}

export interface Reading {
  shares: Share[];
  amendedIn: number | null;
  stands: boolean;
}
