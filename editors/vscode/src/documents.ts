import * as vscode from "vscode";
import type { Range, TextDocumentPositionParams } from "vscode-languageclient";

/** Other extensions claim `.ll` files under either of these languages. */
export const IR_DOCUMENTS = ["llvm", "llvm-ir"].flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
);

export function isIr(document: vscode.TextDocument): boolean {
  return vscode.languages.match(IR_DOCUMENTS, document) > 0;
}

export function cursorOf(editor: vscode.TextEditor): TextDocumentPositionParams {
  const { line, character } = editor.selection.active;
  return { textDocument: { uri: editor.document.uri.toString() }, position: { line, character } };
}

/** Puts the cursor at `start`: in the editor that already shows the file, or else in `column`. */
export async function reveal(uri: vscode.Uri, start: Range["start"], column?: vscode.ViewColumn): Promise<void> {
  const shown = vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri.toString());
  const position = new vscode.Position(start.line, start.character);
  await vscode.window.showTextDocument(uri, {
    selection: new vscode.Range(position, position),
    viewColumn: shown?.viewColumn ?? column,
  });
}
