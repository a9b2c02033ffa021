// The JSON of neuralkit/scenes/shapes.py, which says what each part means.
// A page that builds its own scenes may also use the parts marked "extra".

export type Spot = [number, number];
/** A category from 0, a role below 0, or (extra) a CSS colour. */
export type Color = number | string;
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
  | "born"
  | "pruned"
  | "depot"
  | "cell" // extra, for keys
  | "disc"; // extra, for keys

export type Points = {
  type: "Points";
  xy: Spot[];
  look: Look;
  color: Color | Color[];
  levels?: number[] | null;
};
export type Links = {
  type: "Links";
  xy: Spot[];
  pairs: Spot[];
  color: Color | Color[];
  dashed?: boolean;
  /** Extra: in pixels, and with a rim of paper. */
  width?: number;
};
export type Field = { type: "Field"; colors: number[][] };
export type Texts = {
  type: "Texts";
  xy: Spot[];
  texts: string[];
  color: Color;
  /** Extra: each text stands on a plate. */
  plated?: boolean;
};
/** Extra: discs, each divided among the categories by its counts. Radii are in the plane's units. */
export type Pies = {
  type: "Pies";
  xy: Spot[];
  radii: number[];
  counts: number[][];
  colors: Color[];
};
export type Mark = Points | Links | Field | Texts | Pies;
export type LegendEntry = { text: string; color: Color; look: Look };

export type Plane = {
  type: "Plane";
  title: string;
  box: [Spot, Spot];
  marks: Mark[];
  equal: boolean;
  axes: string[];
  legend: LegendEntry[];
};
export type Tiles = {
  type: "Tiles";
  title: string;
  lattice: { hexagonal: boolean; centres: Spot[] };
  values: (number | null)[];
  /** Extra: colours in place of the values, another ramp, marks on top, and keys. */
  colors?: Color[];
  ramp?: "heat" | "grey";
  marks?: Mark[];
  legend?: LegendEntry[];
};
export type Pictures = {
  type: "Pictures";
  title: string;
  levels: (number | null)[][][];
  captions: string[];
  marked: number | null;
  note: string;
  across?: number | null;
};
export type Weights = { type: "Weights"; title: string; values: (number | null)[][] };
export type Bars = { type: "Bars"; title: string; values: number[]; behind: number[] };
export type Curve = {
  type: "Curve";
  title: string;
  steps: number[];
  values: (number | null)[];
  color: Color;
};
export type TextTable = {
  type: "TextTable";
  title: string;
  header: string[];
  rows: string[][];
  lit: boolean[][];
};
export type Node = {
  place: Spot;
  name: string;
  side: "left" | "right" | "above";
  inside: string;
  color: number | null;
};
export type Wire = { places: Spot[]; weight: number | null; live: boolean };
export type Diagram = {
  type: "Diagram";
  title: string;
  nodes: Node[];
  wires: Wire[];
  headings: [Spot, string][];
};
export type Panel = Plane | Tiles | Pictures | Weights | Bars | Curve | TextTable | Diagram;

export type Scene = {
  columns: Panel[][];
  widths?: number[];
  captions?: string[];
  title?: string;
  status?: string;
  progress?: number | null;
};

/** A rectangle of a canvas, in CSS pixels. */
export type Area = { x: number; y: number; width: number; height: number };

/** Given a spot of the canvas, it returns the place there, as `Lab.pointer` takes it: (x, y) in a
 * plane, (unit) among tiles, or (picture, row, column) among pictures. */
export type Locator = (x: number, y: number) => number[] | null;
