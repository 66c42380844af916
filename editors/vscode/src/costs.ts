// What each line of a source file costs, beside it. These are decorations: the file's own language server is not touched.
import * as vscode from "vscode";
import { editorsOf, isSource } from "./documents";
import { messageOf } from "./errors";
import type { LineCosts } from "./protocol";
import type { Server } from "./server";

export class Costs implements vscode.Disposable {
  private readonly look = vscode.window.createTextEditorDecorationType({
    after: { fontStyle: "italic", margin: "0 0 0 3ch" },
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedOpen,
  });
  /** By URI, until the next build: finding them reads the whole of it. */
  private readonly known = new Map<string, { version: number; lines: Promise<LineCosts[]> }>();
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const afresh = () => {
      this.known.clear();
      this.update();
    };
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeVisibleTextEditors(() => {
        this.update();
      }),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration("irlens.costs")) afresh();
      }),
      server.onDidChangeBuild(afresh),
    );
    this.update();
  }

  dispose(): void {
    this.listeners.dispose();
    this.look.dispose();
  }

  private update(): void {
    for (const editor of vscode.window.visibleTextEditors.filter(({ document }) => isSource(document))) {
      if (!areOn()) editor.setDecorations(this.look, []);
      else if (!editor.document.isDirty) void this.decorate(editor.document); // Those that are there move with edits.
    }
  }

  private async decorate(document: vscode.TextDocument): Promise<void> {
    const { uri, version } = document;
    let entry = this.known.get(uri.toString());
    if (entry?.version !== version) this.known.set(uri.toString(), (entry = { version, lines: this.find(uri) }));
    const lines = await entry.lines;
    if (this.known.get(uri.toString()) !== entry || document.version !== version) return;
    const decorations = lines.filter(({ line }) => line < document.lineCount).map((each) => decoration(document, each));
    for (const editor of editorsOf(uri)) editor.setDecorations(this.look, decorations);
  }

  /** Nobody asked for it, so a failure goes only to the log. */
  private async find(uri: vscode.Uri): Promise<LineCosts[]> {
    try {
      if (!this.server.isStarted && !(await mayHaveBuild())) return [];
      return await this.server.requestQuietly("irlens/costs", { textDocument: { uri: uri.toString() } });
    } catch (error) {
      this.log.info(`No costs for ${uri.fsPath}: ${messageOf(error)}`);
      return [];
    }
  }
}

function areOn(): boolean {
  return vscode.workspace.getConfiguration("irlens").get("costs", true);
}

/** Changes the setting where it is set. */
export async function toggleCosts(): Promise<void> {
  const settings = vscode.workspace.getConfiguration("irlens");
  await settings.update("costs", !areOn(), settings.inspect("costs")?.workspaceValue === undefined);
}

async function mayHaveBuild(): Promise<boolean> {
  if (vscode.workspace.getConfiguration("irlens").get("buildDirectory")) return true;
  return (await vscode.workspace.findFiles("**/{*.ll,*.bc,*.o,*.obj,*.a,CMakeCache.txt}", null, 1)).length > 0;
}

function decoration(document: vscode.TextDocument, { line, text, costs }: LineCosts): vscode.DecorationOptions {
  const explanation = new vscode.MarkdownString();
  for (const cost of costs) {
    explanation.appendCodeblock(cost.text.replaceAll("```", "'''"), "text");
    for (const sentence of [cost.why, cost.cure]) if (sentence) explanation.appendText(`${sentence}\n`);
  }
  // Apart from the text, which quotes the user's file, as only this may run a command.
  const target = encodeURIComponent(JSON.stringify([document.uri.toString(), line])).replace(/[()]/g, escapeByte);
  const link = new vscode.MarkdownString(`[Show IR](command:irlens.showIr?${target})`);
  link.isTrusted = { enabledCommands: ["irlens.showIr"] };
  const { end } = document.lineAt(line).range;
  const isGoodNews = costs.every(({ kind }) => kind === "vector-loop");
  const color = new vscode.ThemeColor(isGoodNews ? "editorCodeLens.foreground" : "irlens.cost");
  return {
    range: new vscode.Range(end, end),
    hoverMessage: [explanation, link],
    renderOptions: { after: { contentText: text, color } },
  };
}

function escapeByte(character: string): string {
  return `%${character.charCodeAt(0).toString(16)}`;
}
