/** What `Scene` serialises to, and what a page adds to it. */

export type Point = { x: number; y: number };
export type Rect = Point & { width: number; height: number };
export type Label = Rect & { lines: string[] };

export type SceneNode = Point & {
  radius: number;
  support: number;
  title: string;
  above: Label | null;
  below: Label | null;
  own_attributes: boolean;
  own_objects: boolean;
};
export type Edge = { lower: number; upper: number; points: Point[] };
export type Arrow = {
  from: number;
  to: number;
  count: number;
  width: number;
  path: string;
  head: Point[];
  label: Label | null;
};
export type Scene = {
  bounds: Rect;
  nodes: SceneNode[];
  edges: Edge[];
  arrows: Arrow[];
  legend: string;
  notes: string[];
};

/** What a page knows of a node. The key names it from one scene to the next. */
export type Mark = { key: string; moreBelow?: boolean; moreAbove?: boolean; trend?: string };

export type Direction = "down" | "up";

/** What a user asks of the diagram. `passing` marks a selection made by an arrow key. */
export type Wishes = {
  select(key: string | null, passing: boolean): void;
  move?(key: string, place: Point): void;
  open?(key: string, direction: Direction): void;
  close?(key: string): void;
};

export type Match = { name: string; key: string; support: number };
export type Page<Item> = { total: number; items: Item[] };
export type Matches = { attributes: Page<Match>; objects: Page<Match> };
