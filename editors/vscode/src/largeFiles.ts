// VS Code hides files over 50 MB from extensions. The server reads those from disk, a function at a time.
import * as path from "node:path";
import * as vscode from "vscode";
import { withoutLinks } from "./errors";
import { withoutIcons, withStatus } from "./navigation";
import type { Server } from "./server";

const SYNC_LIMIT = 50 * 1024 * 1024;
const SCHEME = "irlens-function";

export function watchLargeFiles(server: Server): vscode.Disposable {
  const told = new Set<string>();
  const check = async () => {
    const uri = activeIrFile();
    if (!uri || !(await isHidden(uri)) || told.has(uri.fsPath)) return;
    told.add(uri.fsPath);
    const message = `${path.basename(uri.fsPath)} is over 50 MB, so VS Code hides it from irlens. You can still read its functions, annotated, one at a time.`;
    if (await vscode.window.showInformationMessage(withoutLinks(message), "Open a Function")) {
      await vscode.commands.executeCommand("irlens.openFunction", uri);
    }
  };
  void check();
  return vscode.Disposable.from(
    vscode.window.tabGroups.onDidChangeTabs(check),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      async provideTextDocumentContent({ query, fragment }) {
        return (await server.request("irlens/annotatedFunction", { uri: query, symbol: fragment })).text;
      },
    }),
  );
}

export async function openFunction(server: Server, given?: vscode.Uri): Promise<void> {
  const file = given ?? activeIrFile() ?? (await vscode.window.showOpenDialog({ filters: { "LLVM IR": ["ll"] } }))?.[0];
  if (!file) return;
  const functions = await withStatus("Listing functions", server.request("irlens/functions", { uri: file.toString() }));
  const items = functions.map((entry) => ({
    label: withoutIcons(entry.name),
    description: `${entry.lines} lines, from line ${entry.line + 1}`,
    entry,
  }));
  const picked = await vscode.window.showQuickPick(items, { placeHolder: "Open a function, annotated" });
  if (!picked) return;
  const title = `${picked.entry.name.replaceAll("/", "_")}.ll`;
  const uri = vscode.Uri.from({ scheme: SCHEME, path: title, query: file.toString(), fragment: picked.entry.symbol });
  await vscode.window.showTextDocument(uri, { preview: false });
}

/** The `.ll` file of the active tab, or the one that the function in that tab came from. */
function activeIrFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (!(input instanceof vscode.TabInputText)) return undefined;
  if (input.uri.scheme === SCHEME) return vscode.Uri.parse(input.uri.query);
  return input.uri.scheme === "file" && input.uri.path.endsWith(".ll") ? input.uri : undefined;
}

function isHidden(uri: vscode.Uri): Thenable<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    ({ size }) => size > SYNC_LIMIT,
    () => false, // a tab can outlive its file
  );
}
