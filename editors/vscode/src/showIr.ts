// From a source line to its IR: in a build, or else compiled for the purpose, and again on each save.
import * as vscode from "vscode";
import { withCompiler } from "./compiling";
import { cursorOf, editorsOf, hasTab, moveCursor, placeOf, show } from "./documents";
import { messageOf, showFailure } from "./errors";
import { Marks } from "./marks";
import { withoutIcons, withStatus } from "./navigation";
import type { Place } from "./protocol";
import type { Server } from "./server";

export class ShowIr implements vscode.Disposable {
  /** The listing of each source that the user had compiled. */
  private readonly compiled = new Map<string, vscode.Uri>();
  private readonly marks = new Marks();
  private marked?: { document: vscode.TextDocument; version: number; source: vscode.Uri; place: Place };
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidSaveTextDocument((document) => {
      this.compileAgain(document).catch((error: unknown) => {
        showFailure(messageOf(error));
      });
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document !== this.marked?.document || document.version === this.marked.version) return;
      this.marks.clear();
      this.findAgain().catch(() => undefined); // Nobody asked, so a failure is silent.
    }),
  );

  constructor(private readonly server: Server) {}

  async run(editor: vscode.TextEditor, line?: number): Promise<void> {
    const { document } = editor;
    if (document.isDirty) throw new Error("Save the file first: the IR is of the file on disk.");
    const at = line === undefined ? cursorOf(editor) : placeOf(document, { line, character: 0 });
    const places = await withCompiler("Finding the IR", (compile, token) =>
      this.server.request("irlens/irForSource", { ...at, compile }, token),
    );
    if (places.length === 0) {
      void vscode.window.showInformationMessage("The build has no IR for this line. It may have been optimised away.");
      return;
    }
    const place = places.length === 1 ? places[0] : await pick(places);
    if (!place) return;
    const uri = vscode.Uri.parse(place.uri);
    if (place.compiled) this.compiled.set(document.uri.toString(), uri);
    const listing = await show(uri, vscode.ViewColumn.Beside);
    if (await isStale(listing.document)) await vscode.commands.executeCommand("workbench.action.files.revert", uri);
    this.land(listing, place, document.uri);
  }

  dispose(): void {
    this.listeners.dispose();
    this.marks.dispose();
  }

  private async compileAgain(source: vscode.TextDocument): Promise<void> {
    const uri = this.compiled.get(source.uri.toString());
    if (!uri || !hasTab(uri) || !vscode.workspace.isTrusted) return;
    const at = placeOf(source, editorsOf(source.uri)[0]?.selection.active ?? { line: 0, character: 0 });
    const places = await withStatus("Compiling", this.server.request("irlens/irForSource", { ...at, compile: true }));
    const [listing] = editorsOf(uri);
    const place = places.find((each) => vscode.Uri.parse(each.uri).toString() === uri.toString());
    if (!listing || !place) return;
    // Only the active editor can be reverted, and the focus must stay where the user types.
    const landIfCurrent = async () => {
      if (await isStale(listing.document)) return;
      waiting.dispose();
      this.land(listing, place, source.uri);
    };
    const waiting = vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document === listing.document) void landIfCurrent().finally(() => void waiting.dispose());
    });
    await landIfCurrent();
  }

  /** A rebuild leaves the listing's cursor on its last line, so this finds the code of the source's cursor in it. */
  private async findAgain(): Promise<void> {
    const { marked } = this;
    if (!marked || marked.place.compiled) return;
    const { document } = marked;
    const { version } = document;
    const [source] = editorsOf(marked.source);
    if (!source || source.document.isDirty || document.isDirty) return;
    const places = await this.server.requestQuietly("irlens/irForSource", { ...cursorOf(source), compile: false });
    const own = places.filter((each) => each.uri === marked.place.uri);
    const place = own.find((each) => each.function === marked.place.function) ?? own[0];
    if (!place || (await isStale(document))) return;
    const [listing] = editorsOf(document.uri);
    if (!listing || listing.document.isDirty) return;
    if (this.marked === marked && document.version === version) this.land(listing, place, marked.source);
  }

  private land(listing: vscode.TextEditor, place: Place, source: vscode.Uri): void {
    moveCursor(listing, place.range.start);
    this.marked = { document: listing.document, version: listing.document.version, source, place };
    this.marks.set(listing, place.lines);
  }
}

/** The server's lines are those on disk, and VS Code takes a while to notice a rebuild. */
async function isStale(document: vscode.TextDocument): Promise<boolean> {
  if (document.isDirty) return false;
  return new TextDecoder().decode(await vscode.workspace.fs.readFile(document.uri)) !== document.getText();
}

async function pick(places: Place[]): Promise<Place | undefined> {
  const items = places.map((place) => ({
    label: withoutIcons(place.function),
    description: `${place.lines.length} ${place.lines.length === 1 ? "line" : "lines"} of IR`,
    detail: withoutIcons(`${place.module}:${place.range.start.line + 1}`),
    place,
  }));
  const options = { placeHolder: "This line's code is in several places", matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, options))?.place;
}
