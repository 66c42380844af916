// Marks the lines of one editor that match the cursor's line in another.
import * as vscode from "vscode";

export class Marks implements vscode.Disposable {
  private readonly look = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("irlens.matchingLine"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.rangeHighlightForeground"),
  });

  /** In place of the earlier ones. */
  set(editor: vscode.TextEditor, lines: number[]): void {
    this.clear();
    const ranges = lines.map((line) => new vscode.Range(line, 0, line, 0));
    editor.setDecorations(this.look, ranges);
  }

  clear(): void {
    for (const editor of vscode.window.visibleTextEditors) editor.setDecorations(this.look, []);
  }

  dispose(): void {
    this.look.dispose();
  }
}
