// Read as Source: the function at the cursor as statements, beside its IR. The cursor in each marks the other.
import * as path from "node:path";
import * as vscode from "vscode";
import { cursorOf, editorsOf, firstLineOf, hasTab } from "./documents";
import { Marks } from "./marks";
import { withStatus } from "./navigation";
import type { Lifted } from "./protocol";
import type { Server } from "./server";
import type { Texts } from "./texts";

const SETTLE_MS = 200;
const MOST_REVEALED = 20; // lines

interface Pair {
  ir: vscode.TextDocument;
  source: vscode.Uri;
  lifted: Lifted;
  version: number; // of the IR that it was made from
}

export class Reading implements vscode.Disposable {
  private pair?: Pair;
  private timer?: NodeJS.Timeout;
  private readonly marks = new Marks();
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor === vscode.window.activeTextEditor) this.follow(textEditor);
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      this.follow(editor);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      const isOurs = document === this.pair?.ir || document.uri.toString() === this.pair?.source.toString();
      if (isOurs && this.pair) this.follow(editorsOf(this.pair.ir.uri)[0]);
    }),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      if (closed.length === 0 || !this.pair || hasTab(this.pair.source)) return;
      this.pair = undefined;
      this.marks.clear();
    }),
  );

  constructor(
    private readonly server: Server,
    private readonly texts: Texts,
  ) {}

  async open(editor: vscode.TextEditor): Promise<void> {
    const pair = await withStatus("Reading the function", this.read(editor));
    if (!pair) throw new Error("Put the cursor in a function.");
    await this.texts.showBeside(pair.source, pair.lifted.language);
    this.pair = pair;
    this.follow(editor);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
    this.marks.dispose();
  }

  private async read(editor: vscode.TextEditor): Promise<Pair | undefined> {
    const { document: ir } = editor;
    const { version } = ir;
    const lifted = await this.server.request("irlens/lift", cursorOf(editor));
    if (!lifted) return undefined;
    const text = lifted.lines.map((line) => line.text).join("\n");
    return { ir, version, lifted, source: this.texts.set(`${path.posix.basename(ir.uri.path)} as source`, text) };
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!editor || !this.pair) return;
    const { ir, source, lifted, version } = this.pair;
    if (editor.document === ir) {
      const { line } = cursorOf(editor).position;
      const isCurrent = version === ir.version && lifted.first <= line && line <= lifted.last;
      this.mark(source, isCurrent ? lifted.lines.flatMap((each, at) => (each.ir.includes(line) ? [at] : [])) : []);
      clearTimeout(this.timer);
      if (!isCurrent) this.timer = setTimeout(() => void this.readAgain(editor), SETTLE_MS);
    } else if (editor.document.uri.toString() === source.toString() && version === ir.version) {
      const lines = lifted.lines[editor.selection.active.line]?.ir ?? [];
      const inDocument = lines.map((line) => line - firstLineOf(ir));
      this.mark(ir.uri, inDocument);
    }
  }

  /** Outside any function, or while the text is being edited, the last one stays. */
  private async readAgain(editor: vscode.TextEditor): Promise<void> {
    const pair = await this.read(editor).catch(() => undefined);
    if (!pair || this.pair?.ir !== pair.ir) return;
    this.pair = pair;
    this.follow(editor);
  }

  private mark(uri: vscode.Uri, lines: number[]): void {
    const [editor] = editorsOf(uri);
    if (!editor) return;
    this.marks.set(editor, lines);
    const last = lines.at(-1); // a statement's operands come before the instruction that does it
    if (last === undefined) return;
    const first = lines.find((line) => last - line <= MOST_REVEALED) ?? last;
    editor.revealRange(new vscode.Range(first, 0, last, 0), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}
