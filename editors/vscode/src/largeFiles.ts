// VS Code hides files over 50 MB from extensions. The server reads those from disk, a function at a time.
import * as path from "node:path";
import * as vscode from "vscode";
import { firstLines, FUNCTION_SCHEME as SCHEME, placeOf } from "./documents";
import { withoutLinks } from "./errors";
import { withoutIcons, withStatus } from "./navigation";
import type { Server } from "./server";

const AT_REST_MS = 1000; // after the compiler's last write
const SYNC_LIMIT = 50 * 1024 * 1024;

const changed = new vscode.EventEmitter<vscode.Uri>();

export function watchLargeFiles(server: Server): vscode.Disposable {
  const told = new Set<string>();
  const watchers = new Map<string, vscode.Disposable>();
  const watch = (tab: vscode.Uri) => {
    const file = vscode.Uri.parse(tab.query);
    // A pattern without `**` watches the one folder, also outside the workspace.
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.joinPath(file, ".."), "*.ll"),
    );
    let timer: NodeJS.Timeout | undefined;
    const written = (uri: vscode.Uri) => {
      if (uri.path !== file.path) return;
      clearTimeout(timer);
      timer = setTimeout(changed.fire.bind(changed, tab), AT_REST_MS);
    };
    watcher.onDidChange(written);
    watcher.onDidCreate(written);
    watchers.set(tab.toString(), watcher);
  };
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
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      watchers.get(uri.toString())?.dispose();
      watchers.delete(uri.toString());
    }),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      async provideTextDocumentContent(tab) {
        if (!watchers.has(tab.toString())) watch(tab);
        const { text, line } = await server.request("irlens/annotatedFunction", { uri: tab.query, symbol: tab.fragment });
        firstLines.set(tab.toString(), line);
        return text;
      },
    }),
    server.onDidStart(() => {
      // A new server does not know of them.
      for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) changed.fire(uri);
    }),
    vscode.languages.registerHoverProvider(
      { scheme: SCHEME },
      {
        async provideHover(document, position, token) {
          const hover = await server.request("textDocument/hover", placeOf(document, position), token);
          return hover && new vscode.Hover(new vscode.MarkdownString(hover.contents.value));
        },
      },
    ),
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
  changed.fire(uri); // VS Code keeps the text of a tab that was closed.
  await vscode.window.showTextDocument(uri, { preview: false });
}

/** The `.ll` file of the active tab, or the one that the function in that tab came from. */
export function activeIrFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (!(input instanceof vscode.TabInputText)) return undefined;
  if (input.uri.scheme === SCHEME) return vscode.Uri.parse(input.uri.query);
  return input.uri.scheme === "file" && input.uri.path.endsWith(".ll") ? input.uri : undefined;
}

export function isHidden(uri: vscode.Uri): Thenable<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    ({ size }) => size > SYNC_LIMIT,
    () => false, // a tab can outlive its file
  );
}
