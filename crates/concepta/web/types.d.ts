/** The answers of docs/explorer-api.md, and the state of the page. */

import type { Sight } from "../../draw/web/camera.js";
import type { Matches, Page, Point, Scene } from "../../draw/web/types.js";

export type Axis = "events" | "during";
export type Places = Record<string, Point>;

/** What the page shows. All of it is in the URL. */
export type State = {
  top: number;
  focus: string;
  show: string[];
  hide: string[];
  down: Record<string, number>;
  up: Record<string, number>;
  moved: Places;
  layout: string;
  labels: string;
  counts: boolean;
  arrows: number;
  events: string[];
  during: string[];
  compare: boolean;
  selected: string;
};

/** What the browser's history keeps beside a URL, so that going back finds things in place. */
export type Memento = { pins: Places; sight: Sight | null };

export type Ranges = Partial<Record<Axis, string[]>>;
export type Scope = Ranges & { before?: Ranges };

export type Info = {
  name: string;
  kind: "table" | "events" | "store";
  version: string;
  live: boolean;
  recording: boolean;
  transitions: boolean;
  span: { events: number; earliest: string | null; newest: string | null } | null;
  formats: string[];
  layouts: string[];
};

export type Trend = "appeared" | "vanished" | "grew" | "shrank";
export type Change = { trend: Trend | "steady"; before: number; after: number };
export type Brief = { key: string; support: number; attributes: string[]; more: number };
export type Shown = Brief & {
  moreBelow: boolean;
  moreAbove: boolean;
  shownBelow: number;
  shownAbove: number;
  change: Change | null;
};

export type View = {
  scene: Scene;
  nodes: Shown[];
  covers: boolean[];
  keys: Record<string, string | null>;
  objects: number;
  attributes: number;
  whole: boolean;
  version: string;
  events: string[];
  during: string[];
};

export type Measure = { name: string; lower: number; upper: number };
export type Rule = {
  premise: string[];
  conclusion: string[];
  support: number;
  confidence: number;
  lift: number;
  key: string;
};
export type Concept = {
  key: string;
  support: number;
  share: number;
  change: Change | null;
  attributes: Page<string>;
  objects: Page<string>;
  lower: Page<Brief>;
  upper: Page<Brief>;
  measures: Measure[];
  rules: Rule[];
};

export type Bin = { from: string; to: string; count: number; support: number | null };
export type Periods = {
  axis: Axis;
  unit: string;
  first: string | null;
  last: string | null;
  bins: Bin[];
};

export type Comparison = Record<Trend, Page<Brief & { change: Change }>> & {
  objects: number[];
  steady: number;
  notes: string[];
};
export type Steps = Page<Brief & { count: number }> & { steps: number; stays: number };

export type Answers = {
  view: View;
  search: Matches;
  concept: Concept;
  list: Page<any>;
  timeline: Periods;
  compare: Comparison;
  transitions: { next: Steps; previous: Steps };
};
