// Cuts a layout's fields into rows of eight bytes. All positions are in bits.
import type { LayoutRow } from "../protocol";

export const ROW_BITS = 64;

export interface Field extends LayoutRow {
  start: number;
  end: number;
}

/** The part of a field that lies in one band. Fields that overlap, as in a union, get lanes of their own. */
export interface Piece {
  field: Field;
  from: number;
  to: number;
  lane: number;
  continued: boolean;
}

/** One row, or a run of rows that the same fields fill: so an array of a megabyte takes one line. */
export interface Band {
  start: number;
  end: number;
  pieces: Piece[];
}

/** The innermost fields, named by their path. */
export function fieldsOf(rows: LayoutRow[], separator: string, parent?: LayoutRow): Field[] {
  return rows.flatMap((row) => {
    const name = row.padding ? "padding" : [parent?.name, row.name].filter(Boolean).join(separator);
    const inherits = parent?.selected && !row.padding && !rows.some((sibling) => sibling.selected);
    const named = { ...row, name, selected: row.selected ?? inherits };
    if (row.children?.length) return fieldsOf(row.children, separator, named);
    const start = row.offset * 8 + (row.bitOffset ?? 0);
    // A flexible or empty member still has to be seen: it is drawn to the end of its row.
    const width = (row.bits ?? (row.size ?? 0) * 8) || ROW_BITS - (start % ROW_BITS);
    return [{ ...named, start, end: start + width }];
  });
}

export function bandsOf(fields: Field[]): Band[] {
  const rows = fields.flatMap(({ start, end }) => [start / ROW_BITS, end / ROW_BITS]);
  const edges = [...new Set(rows.flatMap((row) => [Math.floor(row), Math.ceil(row)]))]
    .sort((a, b) => a - b)
    .map((row) => row * ROW_BITS);
  return edges.flatMap((start, index) => {
    const end = edges[index + 1];
    return end === undefined ? [] : [{ start, end, pieces: piecesBetween(fields, start, end) }];
  });
}

function piecesBetween(fields: Field[], start: number, end: number): Piece[] {
  const pieces: Piece[] = [];
  for (const field of fields.filter((each) => each.start < end && each.end > start)) {
    const from = Math.max(field.start - start, 0);
    const to = Math.min(field.end - start, ROW_BITS);
    const taken = new Set(pieces.filter((other) => other.from < to && other.to > from).map((other) => other.lane));
    let lane = 0;
    while (taken.has(lane)) lane++;
    pieces.push({ field, from, to, lane, continued: field.start < start });
  }
  return pieces;
}
