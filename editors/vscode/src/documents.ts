import * as vscode from "vscode";
import type { Range, TextDocumentPositionParams } from "vscode-languageclient";

const IR_LANGUAGES = ["llvm", "llvm-ir"]; // other extensions claim `.ll` files under either
const SOURCE_NAME = /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|cu|cuh|hip|rs|f|for|ftn|f77|f90|f95|f03|f08|f18|cuf)$/i;

export const IR_DOCUMENTS = IR_LANGUAGES.flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
);

/** A tab with one function of a large file. Its query is the file's URI. */
export const FUNCTION_SCHEME = "irlens-function";
/** For each such tab, the line of the file at which it starts. */
export const firstLines = new Map<string, number>();

export function isIr(document: vscode.TextDocument): boolean {
  return document.uri.scheme === FUNCTION_SCHEME || vscode.languages.match(IR_DOCUMENTS, document) > 0;
}

/** By name, as VS Code itself knows no Fortran. */
export function isSource({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === "file" && SOURCE_NAME.test(uri.path);
}

/** What to add to a line of this document to get the server's line. */
export function firstLineOf({ uri }: vscode.TextDocument): number {
  return firstLines.get(uri.toString()) ?? 0;
}

export function placeOf(document: vscode.TextDocument, { line, character }: Range["start"]): TextDocumentPositionParams {
  const uri = document.uri.scheme === FUNCTION_SCHEME ? document.uri.query : document.uri.toString();
  return { textDocument: { uri }, position: { line: line + firstLineOf(document), character } };
}

export function cursorOf(editor: vscode.TextEditor): TextDocumentPositionParams {
  return placeOf(editor.document, editor.selection.active);
}

export function editorsOf(uri: vscode.Uri): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter((editor) => editor.document.uri.toString() === uri.toString());
}

export function hasTab(uri: vscode.Uri): boolean {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
}

/** In the editor that already shows the file, or else in `column`. */
export function show(uri: vscode.Uri, column?: vscode.ViewColumn): Thenable<vscode.TextEditor> {
  return vscode.window.showTextDocument(uri, { viewColumn: editorsOf(uri)[0]?.viewColumn ?? column });
}

/** `start` is on one of the server's lines. */
export function moveCursor(editor: vscode.TextEditor, start: Range["start"]): void {
  const position = new vscode.Position(Math.max(start.line - firstLineOf(editor.document), 0), start.character);
  editor.selection = new vscode.Selection(position, position);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

export async function reveal(uri: vscode.Uri, start: Range["start"], column?: vscode.ViewColumn): Promise<void> {
  moveCursor(await show(uri, column), start);
}
