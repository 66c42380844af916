// An item in the status bar that says why the IR in the editor has no hints, and leads to the cure.
import * as vscode from "vscode";
import { isIr } from "./documents";
import { activeIrFile, isHidden } from "./largeFiles";
import type { Server, Trouble } from "./server";

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 200);
  item.name = "irlens";
  let latest = 0;
  const update = async () => {
    const number = ++latest;
    const trouble = await troubleInEditor(server);
    if (number !== latest) return;
    if (!trouble) {
      item.hide();
      return;
    }
    const [command, ...args] = Object.values(trouble.cures)[0] ?? ["irlens.showLog"];
    item.text = `${trouble.isPassing ? "$(sync~spin)" : "$(warning)"} irlens: ${trouble.brief}`;
    item.tooltip = trouble.message;
    item.command = { title: "", command, arguments: args };
    item.show();
  };
  void update();
  return vscode.Disposable.from(
    item,
    server.onDidChangeTrouble(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.tabGroups.onDidChangeTabs(update),
    vscode.workspace.onDidChangeConfiguration(update),
  );
}

async function troubleInEditor(server: Server): Promise<Trouble | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  if (document && isIr(document)) return server.trouble ?? hintsOff(document);
  const file = activeIrFile();
  if (!file || !(await isHidden(file))) return undefined;
  const message = "VS Code hides a file over 50 MB from extensions. Click to open one of its functions.";
  return server.trouble ?? { brief: "file too large", message, cures: { Open: ["irlens.openFunction", file] } };
}

function hintsOff(document: vscode.TextDocument): Trouble | undefined {
  if (vscode.workspace.getConfiguration("editor", document).get("inlayHints.enabled") !== "off") return undefined;
  return {
    brief: "hints are off",
    message: "The setting editor.inlayHints.enabled is off.",
    cures: { "Open Setting": ["workbench.action.openSettings", "editor.inlayHints.enabled"] },
  };
}
