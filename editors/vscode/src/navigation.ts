// The commands that move between IR, source and allocations.
import * as vscode from "vscode";
import { cursorOf, reveal } from "./documents";
import { showFailure } from "./errors";
import type { Site } from "./protocol";
import type { Server } from "./server";

const STORAGES: Site["storage"][] = ["heap", "global", "stack"];

export async function goToSource(server: Server, editor: vscode.TextEditor): Promise<void> {
  const location = await server.request("irlens/sourceLocation", cursorOf(editor));
  if (location) await reveal(vscode.Uri.parse(location.uri), location.range.start, vscode.ViewColumn.Beside);
  else void vscode.window.showInformationMessage("This line has no source location.");
}

export async function listAllocations(server: Server, editor: vscode.TextEditor): Promise<void> {
  const request = server.request("irlens/sites", { textDocument: cursorOf(editor).textDocument });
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
  if (picked?.site) await reveal(editor.document.uri, picked.site.range.start);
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

export async function showIr(server: Server, editor: vscode.TextEditor): Promise<void> {
  if (!vscode.workspace.getConfiguration("irlens").get("buildDirectory")) {
    showFailure("Set irlens.buildDirectory to a folder of .ll files, or of objects built with -g -flto.", {
      "Open Setting": ["workbench.action.openSettings", "irlens.buildDirectory"],
    });
    return;
  }
  const found = await withStatus("Searching the build", server.request("irlens/irForSource", cursorOf(editor)));
  if (found.length === 0) {
    void vscode.window.showInformationMessage("The build has no IR for this line. Was it compiled, with -g?");
    return;
  }
  const items = found.map((place) => {
    const uri = vscode.Uri.parse(place.uri);
    const description = withoutIcons(uri.path.slice(uri.path.lastIndexOf("/") + 1));
    return { label: withoutIcons(place.function), description, uri, start: place.range.start };
  });
  const placeHolder = "This line's code is in several functions";
  const picked =
    items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true });
  if (picked) await reveal(picked.uri, picked.start, vscode.ViewColumn.Beside);
}

export function withStatus<Result>(title: string, work: Promise<Result>): Thenable<Result> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => work);
}

/** A quick pick draws `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}
