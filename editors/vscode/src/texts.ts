// Read-only tabs with text that the server wrote.
import * as vscode from "vscode";
import { editorsOf } from "./documents";

const SCHEME = "irlens-text";

export class Texts implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.changed.event,
    provideTextDocumentContent: ({ path }) => this.texts.get(path) ?? "Run the command again to fill this tab.",
  });

  set(title: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: title.replace(/[/\\]/g, "_") });
    this.texts.set(uri.path, text);
    this.changed.fire(uri);
    return uri;
  }

  async showBeside(uri: vscode.Uri, language: string): Promise<void> {
    const viewColumn = editorsOf(uri)[0]?.viewColumn ?? vscode.ViewColumn.Beside;
    const { document } = await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: false });
    // Extensions for Fortran give it different names.
    const known = await vscode.languages.getLanguages();
    const names = { "c++": ["cpp"], fortran: ["FortranFreeForm", "fortran-modern", "fortran"] }[language] ?? [language];
    const name = names.find((each) => known.includes(each));
    if (name && name !== document.languageId) await vscode.languages.setTextDocumentLanguage(document, name);
  }

  dispose(): void {
    this.registration.dispose();
  }
}
