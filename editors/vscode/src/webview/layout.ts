// The layout view: a struct or descriptor as a map of its bytes, and an array's dimensions.
import type { Dimension, Layout } from "../protocol";
import { type Band, bandsOf, type Field, fieldsOf, type Piece, ROW_BITS } from "./byteMap";
import { count, element, run } from "./view";

const COLUMNS = ["lower", "upper", "extent", "stride"] as const;

function draw(layout: Layout): Node[] {
  const fields = fieldsOf(layout.rows, layout.separator ?? ".");
  const parts = [element("h1", "", layout.title)];
  if (layout.element) parts.push(element("p", "note", `This line addresses ${layout.element}`));
  if (layout.dimensions?.length) parts.push(dimensionTable(layout.dimensions));
  if (fields.length > 0) parts.push(element("p", "note", summary(layout, fields)), byteMap(bandsOf(fields)));
  return parts;
}

function summary(layout: Layout, fields: Field[]): string {
  const size = layout.size === null ? "variable size" : count(layout.size, "byte");
  const what = { record: "", array: "one element, ", descriptor: "descriptor, " }[layout.kind];
  return what + size + (fields.some((field) => field.padding) ? ", with padding" : "");
}

/** One grid with a column for each bit, so that bytes line up from row to row. */
function byteMap(bands: Band[]): HTMLElement {
  const map = element("div", "map");
  const place = (cell: HTMLElement, row: number, from: number, to: number) => {
    cell.style.gridArea = `${row} / ${from + 2} / auto / ${to + 2}`;
    map.append(cell);
  };
  for (let bit = 0; bit < ROW_BITS; bit += 8) place(element("div", "ruler", `+${bit / 8}`), 1, bit, bit + 8);
  let row = 2;
  for (const band of bands) {
    const offset = band.end - band.start > ROW_BITS ? `${band.start / 8}–${band.end / 8 - 1}` : `${band.start / 8}`;
    place(element("div", "offset", offset), row, -1, 0);
    for (const piece of band.pieces) place(box(piece), row + piece.lane, piece.from, piece.to);
    row += 1 + Math.max(0, ...band.pieces.map((piece) => piece.lane));
  }
  return map;
}

function box({ field, from, to, continued }: Piece): HTMLElement {
  const made = element("div", "field", element("span", "name", continued ? `… ${field.name}` : field.name));
  const type = field.padding || field.bits !== undefined ? sizeOf(field) : (field.type ?? "");
  if (!continued && field.value !== undefined) made.append(element("span", "value", field.value));
  else if (!continued) made.append(element("span", "type", type));
  made.title = [field.name, !field.padding && field.type, field.value, `${sizeOf(field)} at offset ${field.offset}`]
    .filter(Boolean)
    .join("\n");
  made.classList.toggle("padding", field.padding === true);
  made.classList.toggle("selected", field.selected === true);
  made.classList.toggle("wide", to - from >= ROW_BITS / 2);
  return made;
}

function sizeOf({ bits, size }: Field): string {
  if (bits !== undefined) return count(bits, "bit");
  return size === null ? "variable size" : count(size, "byte");
}

function dimensionTable(dimensions: Dimension[]): HTMLElement {
  const row = (tag: string, cells: (string | number)[]) =>
    element("tr", "", ...cells.map((cell) => element(tag, "", String(cell))));
  return element(
    "table",
    "",
    row("th", ["dimension", "lower", "upper", "extent", "stride in bytes"]),
    ...dimensions.map((dimension, index) => row("td", [index + 1, ...COLUMNS.map((key) => dimension[key] ?? "?")])),
  );
}

run<Layout>({
  invitation: "Put the cursor on a line that uses a struct, an array or a descriptor.",
  draw,
  follow: () => document.querySelector(".selected")?.scrollIntoView({ block: "nearest" }),
});
