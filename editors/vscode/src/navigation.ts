// The commands that move from a line of IR to its source, and to allocations.
import * as vscode from "vscode";
import { cursorOf, firstLines, moveCursor, reveal } from "./documents";
import type { Site } from "./protocol";
import type { Server } from "./server";

const STORAGES: Site["storage"][] = ["heap", "stack", "global"];

export async function goToSource(server: Server, editor: vscode.TextEditor): Promise<void> {
  const location = await server.request("irlens/sourceLocation", cursorOf(editor));
  if (location) await reveal(vscode.Uri.parse(location.uri), location.range.start, vscode.ViewColumn.Beside);
  else void vscode.window.showInformationMessage("This line has no source location.");
}

export async function listAllocations(server: Server, editor: vscode.TextEditor): Promise<void> {
  const line = firstLines.get(editor.document.uri.toString());
  const request = server.request("irlens/sites", { textDocument: cursorOf(editor).textDocument, line });
  const sites = await withStatus("Finding allocations", request);
  if (sites.length === 0) {
    void vscode.window.showInformationMessage("This file allocates nothing.");
    return;
  }
  const picked = await vscode.window.showQuickPick(
    STORAGES.flatMap((storage) => siteItems(sites, storage)),
    {
      placeHolder: "Go to an allocation",
      matchOnDescription: true,
    },
  );
  if (picked?.site) moveCursor(editor, picked.site.range.start);
}

function siteItems(sites: Site[], storage: Site["storage"]): (vscode.QuickPickItem & { site?: Site })[] {
  const items = sites
    .filter((site) => site.storage === storage)
    .map((site) => ({
      label: withoutIcons(site.label),
      description: withoutIcons([site.function, `line ${site.range.start.line + 1}`].filter(Boolean).join(", ")),
      site,
    }));
  return items.length > 0 ? [{ label: storage, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];
}

export function withStatus<Result>(title: string, work: Promise<Result>): Thenable<Result> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => work);
}

/** A quick pick draws `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}
