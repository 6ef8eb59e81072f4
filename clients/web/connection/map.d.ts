// The shapes of the map.

export {};

declare module "./wire.js" {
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
    scenery: Piece[];
  }
}
