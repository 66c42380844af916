// The server's own requests, and the messages between the extension and its views.
import type {
  Location,
  MarkupContent,
  Range,
  TextDocumentIdentifier,
  TextDocumentPositionParams,
} from "vscode-languageclient";

export interface LayoutRow {
  offset: number;
  size: number | null; // null for a flexible array
  bitOffset?: number; // from the byte at `offset`
  bits?: number;
  name: string;
  type?: string;
  value?: string;
  padding?: boolean;
  selected?: boolean;
  children?: LayoutRow[];
}

export type Dimension = Partial<Record<"lower" | "upper" | "extent" | "stride", number | string>>;

export interface Layout {
  kind: "record" | "array" | "descriptor";
  separator?: string; // between a member and its parent: "%" in Fortran
  title: string;
  element?: string; // of an array: the one that the line addresses
  size: number | null;
  rows: LayoutRow[];
  dimensions?: Dimension[];
}

export interface Block {
  label: string;
  line: number;
  instructions: number;
  reachable: boolean;
  loopHeader: boolean;
  place: string | null; // `grid.c:20`
  code: string | null; // the text of that line
}

export interface Edge {
  source: string;
  target: string;
  label: string | null;
  condition: string | null; // in the source's words
  back: boolean;
}

export interface Graph {
  name: string;
  nodes: Block[];
  edges: Edge[];
}

export interface Site {
  range: Range;
  label: string;
  storage: "heap" | "global" | "stack";
  function?: string;
}

export interface Place extends Location {
  function: string;
  module: string;
  lines: number[];
  compiled: boolean;
}

export interface Lifted {
  language: string;
  first: number; // the function's lines in the IR
  last: number;
  lines: { text: string; ir: number[] }[];
}

export interface LineCosts {
  line: number;
  text: string;
  costs: { kind: string; text: string; why: string | null; cure: string | null }[];
}

type MayCompile = TextDocumentPositionParams & { compile: boolean };

interface Method<Params, Result> {
  params: Params;
  result: Result;
}

export interface Requests {
  "irlens/layout": Method<TextDocumentPositionParams, Layout | null>;
  "irlens/cfg": Method<TextDocumentPositionParams, Graph | null>;
  "irlens/sourceLocation": Method<TextDocumentPositionParams, Location | null>;
  "irlens/irForSource": Method<MayCompile, Place[]>;
  "irlens/history": Method<MayCompile, { title: string; text: string }>;
  "irlens/lift": Method<TextDocumentPositionParams, Lifted | null>;
  "irlens/costs": Method<{ textDocument: TextDocumentIdentifier }, LineCosts[]>;
  "textDocument/hover": Method<TextDocumentPositionParams, { contents: MarkupContent } | null>;
  "irlens/sites": Method<{ textDocument: TextDocumentIdentifier; line?: number }, Site[]>;
  "irlens/verify": Method<{ textDocument: TextDocumentIdentifier }, null>;
  "irlens/functions": Method<{ uri: string }, { symbol: string; name: string; line: number; lines: number }[]>;
  "irlens/annotatedFunction": Method<{ uri: string; symbol: string }, { text: string; line: number }>;
}

/** What a view is to draw: the server's answer at the cursor's line, or why there is none. */
export type ToView<Data> = { data: Data | null; line: number } | { error: string };

export type FromView = { kind: "ready" } | { kind: "jump"; line: number };
