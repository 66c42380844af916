// The server's own requests, and the messages between the extension and its views.
import type { Location, Range, TextDocumentIdentifier, TextDocumentPositionParams } from "vscode-languageclient";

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
}

export interface Edge {
  source: string;
  target: string;
  label: string | null;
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

interface Method<Params, Result> {
  params: Params;
  result: Result;
}

export interface Requests {
  "irlens/layout": Method<TextDocumentPositionParams, Layout | null>;
  "irlens/cfg": Method<TextDocumentPositionParams, Graph | null>;
  "irlens/sourceLocation": Method<TextDocumentPositionParams, Location | null>;
  "irlens/irForSource": Method<TextDocumentPositionParams, (Location & { function: string })[]>;
  "irlens/sites": Method<{ textDocument: TextDocumentIdentifier }, Site[]>;
  "irlens/verify": Method<{ textDocument: TextDocumentIdentifier }, null>;
  "irlens/functions": Method<{ uri: string }, { symbol: string; name: string; line: number; lines: number }[]>;
  "irlens/annotatedFunction": Method<{ uri: string; symbol: string }, { text: string }>;
}

/** What a view is to draw: the server's answer at the cursor's line, or why there is none. */
export type ToView<Data> = { data: Data | null; line: number } | { error: string };

export type FromView = { kind: "ready" } | { kind: "jump"; line: number };
