// The JSON of neuralkit/scenes/shapes.py, which says what each part means.
// A page that builds its own scenes may also use the parts marked "extra".

export type Spot = [number, number];
/** A category from 0, a role below 0, or (extra) a CSS colour. */
export type Color = number | string;
/** "grey" is extra. */
export type Ramp = "levels" | "heat" | "distance" | "signed" | "grey";
export type Table = (number | null)[][];
export type Tick = [number, string];
export type Look =
  | "cloud"
  | "dot"
  | "stop"
  | "knot"
  | "unit"
  | "centre"
  | "sample"
  | "winner"
  | "wrong"
  | "test"
  | "born"
  | "pruned"
  | "depot"
  | "handle"
  | "cell"
  | "disc"; // extra, for keys

export type Points = {
  type: "Points";
  xy: Spot[];
  look: Look;
  color: Color | Color[];
  levels?: number[] | null;
  names: string[];
};
export type Links = {
  type: "Links";
  xy: Spot[];
  pairs: Spot[];
  color: Color | Color[];
  dashed?: boolean;
  arrows?: boolean;
  bold?: boolean;
  /** Extra: in pixels, and with a rim of paper. */
  width?: number;
};
export type Field = {
  type: "Field";
  colors: number[][] | null;
  levels: Table | null;
  ramp: Ramp;
  opacity?: number;
};
export type Areas = { type: "Areas"; corners: Spot[][]; color: Color | Color[] };
export type Texts = {
  type: "Texts";
  xy: Spot[];
  texts: string[];
  color: Color | Color[];
  plated?: boolean;
  spaced?: boolean; // whether a text that would cover an earlier one is left out
};
export type Pies = {
  type: "Pies";
  xy: Spot[];
  radii: number[];
  counts: number[][];
  colors: Color[];
};
export type Mark = Points | Links | Field | Texts | Pies | Areas;
export type LegendEntry = { text: string; color: Color; look: Look };
export type Scale = { ramp: Ramp; low: number; high: number; label: string; ends: string[] };

type Keyed = { title: string; legend?: LegendEntry[]; scale?: Scale | null; note?: string };
export type Plane = Keyed & {
  type: "Plane";
  box: [Spot, Spot];
  marks: Mark[];
  equal: boolean;
  axes: string[];
  x_ticks: Tick[];
  y_ticks: Tick[];
  counted: boolean;
};
export type Tiles = Keyed & {
  type: "Tiles";
  lattice: { hexagonal: boolean; centres: Spot[] };
  values: (number | null)[] | null;
  colors?: Color[] | null;
  texts?: string[];
  borders?: [Spot, Spot][];
  marks?: Mark[];
  finer?: [Spot[], number[]] | null;
  /** Extra: in place of a scale, the ramp of one that spans the values. */
  ramp?: Ramp;
};
export type Pictures = Keyed & {
  type: "Pictures";
  levels: Table[];
  captions: string[];
  marked: number | null;
  across: number | null;
};
export type Grid = Keyed & {
  type: "Grid";
  values: Table;
  scale: Scale;
  rows: string[];
  columns: string[];
  axes: string[];
  texts: string[][];
  lit: Spot[];
};
export type Bars = Keyed & {
  type: "Bars";
  values: (number | number[])[];
  names: string[];
  color: Color | Color[] | null;
  behind: number[] | null;
  axis: string;
  span: Spot;
  headings: string[];
};
export type Curve = Keyed & {
  type: "Curve";
  steps: number[];
  values: (number | null)[];
  color: Color;
};
export type TextTable = Keyed & {
  type: "TextTable";
  header: string[];
  rows: string[][];
  lit: boolean[][];
};
export type Node = {
  place: Spot;
  name: string;
  side: "left" | "right" | "above";
  inside: string;
  below: string;
  picture: number[][] | null;
  color: number | null;
};
export type Wire = { places: Spot[]; weight: number | null; live: boolean; text: string };
export type Diagram = Keyed & {
  type: "Diagram";
  nodes: Node[];
  wires: Wire[];
  headings: [Spot, string][];
};
export type Panel = Plane | Tiles | Pictures | Grid | Bars | Curve | TextTable | Diagram;

export type Scene = {
  columns: Panel[][];
  widths?: number[];
  captions?: string[];
  title?: string;
  status?: string;
  progress?: number | null;
  warning?: string;
  step?: number;
};

/** A rectangle of a canvas, in CSS pixels. */
export type Area = { x: number; y: number; width: number; height: number };

/** A panel on a canvas. Given a spot, `locate` returns the place there, as `Lab.pointer` takes it:
 * (x, y) in a plane, (unit) among tiles, (picture, row, column) among pictures, or (row, column). */
export type Drawn = {
  locate: (x: number, y: number) => number[] | null;
  frame?: import("./pen.js").Frame;
};
