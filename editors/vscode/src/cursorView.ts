// A view beside the editor that draws the server's answer at the cursor.
import * as vscode from "vscode";
import { cursorOf, isIr, reveal } from "./documents";
import { messageOf } from "./errors";
import type { FromView, ToView } from "./protocol";
import type { Server } from "./server";

const SETTLE_MS = 80; // so that a held arrow key sends one request

interface Kind {
  title: string;
  script: string;
  method: "irlens/layout" | "irlens/cfg";
}

export class CursorView {
  private panel?: vscode.WebviewPanel;
  private editor?: vscode.TextEditor;
  private timer?: NodeJS.Timeout;
  private latest = 0;

  constructor(
    private readonly root: vscode.Uri,
    private readonly server: Server,
    private readonly kind: Kind,
  ) {}

  show(editor: vscode.TextEditor): void {
    this.panel ??= this.createPanel();
    this.panel.reveal(undefined, true);
    this.follow(editor);
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      `irlens.${this.kind.script}`,
      this.kind.title,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      {
        enableScripts: true,
        localResourceRoots: ["dist", "media"].map((name) => vscode.Uri.joinPath(this.root, name)),
      },
    );
    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromView) => this.receive(message)),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        this.follow(editor);
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        this.follow(textEditor);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.editor?.document) this.follow(this.editor);
      }),
      this.server.onDidStart(() => {
        this.follow(this.editor);
      }),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.panel = undefined;
    });
    panel.webview.html = this.page(panel.webview);
    return panel;
  }

  private async receive(message: FromView): Promise<void> {
    if (message.kind === "ready") await this.update();
    else if (this.editor) {
      await reveal(this.editor.document.uri, { line: message.line, character: 0 }, this.editor.viewColumn);
    }
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!editor || !isIr(editor.document)) return;
    this.editor = editor;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.update(), SETTLE_MS);
  }

  private async update(): Promise<void> {
    if (!this.editor || !this.panel?.visible) return; // a hidden view asks again when it is shown
    const number = ++this.latest;
    const message = await this.ask(this.editor);
    if (number === this.latest) this.post(message);
  }

  private async ask(editor: vscode.TextEditor): Promise<ToView<unknown>> {
    const cursor = cursorOf(editor);
    const line = cursor.position.line;
    if (editor.document.isClosed) return { data: null, line };
    try {
      return { data: await this.server.request(this.kind.method, cursor), line };
    } catch (error) {
      return { error: messageOf(error) };
    }
  }

  private post(message: ToView<unknown>): void {
    void this.panel?.webview.postMessage(message);
  }

  /** Holds nothing from the user's file: that arrives in messages, and is only ever set as text. */
  private page(webview: vscode.Webview): string {
    const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.root, file)).toString();
    const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
    return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${address("media/views.css")}">
  </head>
  <body><script src="${address(`dist/${this.kind.script}.js`)}"></script></body>
</html>`;
  }
}
