// The control-flow view: dagre places the blocks, and each one jumps to its code.
import { type EdgeLabel, Graph as Placement, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import type { Block, Edge, Graph } from "../protocol";
import { Canvas, type Frame } from "./canvas";
import { count, element, run, send } from "./view";

const MAX_EDGES = 600; // the layout's time grows faster than the graph, and it cannot be interrupted
const MAX_LABEL = 36;
const CHARACTER_WIDTH = 7.3; // of the 12px monospace font in views.css
const BLOCK_HEIGHT = 40;
const MARGIN = 8;
const LOOP_SIZE = 20;

type Placed = Placement<GraphLabel, NodeLabel, EdgeLabel>;

function draw(graph: Graph): Node[] {
  const size = `${count(graph.nodes.length, "block")}, ${count(graph.edges.length, "edge")}`;
  const heading = element("h1", "", graph.name);
  if (graph.edges.length > MAX_EDGES) {
    return [heading, element("p", "note", `${size}: too many to draw here. "irlens cfg" prints it for Graphviz.`)];
  }
  const placed = place(graph);
  const picture = shape(
    "svg",
    {},
    arrowhead(),
    ...graph.edges.map((edge, index) => drawEdge(edge, placed.edge(edge.source, edge.target, String(index)))),
    ...graph.nodes.map((block) => drawBlock(block, placed.node(block.label))),
  );
  const canvas = new Canvas(picture, frame(placed));
  const note = element("p", "note", `${size}. Click a block to go to it, drag to pan, Ctrl+scroll to zoom.`);
  return [element("header", "", heading, canvas.controls, note), canvas.element];
}

function place(graph: Graph): Placed {
  const placed: Placed = new Placement({ multigraph: true });
  placed.setGraph({ nodesep: 24, ranksep: 36, marginx: MARGIN, marginy: MARGIN });
  for (const block of graph.nodes) {
    placed.setNode(block.label, { width: Math.max(...captions(block).map(widthOf)) + 20, height: BLOCK_HEIGHT });
  }
  graph.edges.forEach((edge, index) => {
    const label = edge.condition ?? edge.label;
    const room = label ? { width: widthOf(shorten(label)), height: 14, labelpos: "c" as const } : {};
    placed.setEdge(edge.source, edge.target, room, String(index));
  });
  layout(placed);
  for (const edge of placed.edges()) {
    if (edge.v === edge.w) placed.edge(edge).points = loopBeside(placed.node(edge.v));
  }
  return placed;
}

/** dagre leaves room for an edge from a block to itself, but its points for one do not lead back. */
function loopBeside({ x = 0, y = 0, width }: NodeLabel): EdgeLabel["points"] {
  const [near, far] = [x + width / 2, x + width / 2 + LOOP_SIZE];
  const [top, bottom] = [y - LOOP_SIZE / 2, y + LOOP_SIZE / 2];
  return [
    { x: near, y: bottom },
    { x: far, y: bottom },
    { x: far, y: top },
    { x: near, y: top },
  ];
}

/** dagre's own width leaves out edges that pass beside the outermost blocks. */
function frame(placed: Placed): Frame {
  const { width: blocksWidth = 0, height = 0 } = placed.graph();
  const bends = placed.edges().flatMap((edge) => placed.edge(edge).points ?? []);
  const left = bends.reduce((least, { x }) => Math.min(least, x - MARGIN), 0);
  const width = bends.reduce((most, { x }) => Math.max(most, x + MARGIN), blocksWidth) - left;
  return { left, width, height };
}

function captions(block: Block): [string, string] {
  const role = block.reachable ? (block.loopHeader ? " (loop)" : "") : " (unreachable)";
  const name = [shorten(block.label) + role, block.place && shorten(block.place)].filter(Boolean).join(" · ");
  return [name, block.code ? shorten(block.code) : count(block.instructions, "instruction")];
}

function shorten(text: string): string {
  return text.length > MAX_LABEL ? `${text.slice(0, MAX_LABEL - 1)}…` : text;
}

function widthOf(text: string): number {
  return text.length * CHARACTER_WIDTH;
}

function drawBlock(block: Block, { x = 0, y = 0, width, height }: NodeLabel): SVGElement {
  const [name, size] = captions(block);
  const made = shape(
    "g",
    { class: "block", role: "button", tabindex: 0, "data-line": block.line },
    shape("title", {}, [`${block.label}, ${count(block.instructions, "instruction")}`, block.code].join("\n")),
    shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 4 }),
    shape("text", { class: "name", x, y: y - 8 }, name),
    shape("text", { class: "size", x, y: y + 9 }, size),
  );
  made.classList.toggle("unreachable", !block.reachable);
  const jump = () => {
    send({ kind: "jump", line: block.line });
  };
  made.addEventListener("click", jump);
  made.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") jump();
  });
  return made;
}

function drawEdge(edge: Edge, { points = [], x = 0, y = 0 }: EdgeLabel): SVGElement {
  // Each bend is rounded off between the middles of the two segments that meet there.
  const steps = points.map((point, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${point.x},${point.y}`;
    return `Q${point.x},${point.y} ${(point.x + next.x) / 2},${(point.y + next.y) / 2}`;
  });
  const made = shape("g", { class: edge.back ? "edge back" : "edge" }, shape("path", { d: steps.join(" ") }));
  const label = edge.condition ?? edge.label;
  if (label) made.append(shape("text", { x, y }, shorten(label)), shape("title", {}, label));
  return made;
}

function arrowhead(): SVGElement {
  const size = { markerWidth: 7, markerHeight: 7, viewBox: "0 0 10 10", refX: 10, refY: 5 };
  return shape("marker", { id: "arrow", orient: "auto", ...size }, shape("path", { d: "M0,0 L10,5 L0,10 z" }));
}

function shape(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

function follow(graph: Graph, line: number): void {
  const current = graph.nodes.findLast((block) => block.line <= line) ?? graph.nodes[0];
  const drawn = current && document.querySelector(`[data-line="${current.line}"]`);
  document.querySelector(".selected")?.classList.remove("selected");
  drawn?.classList.add("selected");
  drawn?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

run<Graph>({ invitation: "Put the cursor in a function.", draw, follow });
