// What this module adds to Foundry's own types.

/// <reference types="node" />

import type { Card } from "../web/connection/wire.js";
import type { Point } from "./units.js";

export interface Venue {
  server: string;
  table: string;
}

export interface Link {
  table: string;
  actor: string;
  character: string;
}

/** One number on an actor, as it was when the actor and the table last agreed. */
export interface Agreed {
  path: string;
  /** What this module wrote there. */
  written: number | null;
  /** What the actor then held. Null until that has been read back. */
  stored: number | null;
}

/** Where a token and its character were when they last agreed, in metres. */
export interface Standing {
  token: string;
  /** The table's scene. */
  scene: string;
  /** The token's middle, which whole pixels and the canvas's edge may keep from `position`. */
  at: Point;
  position: Point | null;
}

export interface Posted {
  card: Card;
  names: Record<string, string>;
  table: string;
}

export interface Following {
  table: string;
  scene: string;
  /** Foundry's round, less the table's. */
  lead: number;
}

declare module "@league-of-foundry-developers/foundry-vtt-types/configuration" {
  namespace Hooks {
    interface HookConfig {
      getActorContextOptions(directory: unknown, entries: object[]): void;
      // In v13 (foundryvtt#12240), though its types leave them out.
      pauseToken(token: TokenDocument): void;
      stopToken(token: TokenDocument): void;
    }
  }
}

declare global {
  interface SettingConfig {
    "holotable.venue": string;
    "holotable.tokens": string;
    "holotable.links": string;
    "holotable.posted": string;
    "holotable.standings": string;
    "holotable.npcEffects": boolean;
    "holotable.positions": boolean;
  }

  interface FlagConfig {
    Actor: {
      holotable: { agreed: { character: string; numbers?: Agreed[]; values?: number[] } };
      od6s: { mortally_wounded: number };
    };
    ActiveEffect: { holotable: { effect: string } };
    ChatMessage: { holotable: { posted: string } };
    Combat: { holotable: { following: Following } };
  }

  // Foundry's types bring in Node's, whose timers are not numbers.
  function setTimeout(handler: TimerHandler, timeout?: number): number;
  function setInterval(handler: TimerHandler, timeout?: number): number;

  // Nothing but `init` runs before `ready`.
  interface AssumeHookRan {
    ready: never;
  }
}
