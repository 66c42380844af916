import * as vscode from "vscode";
import { CursorView } from "./cursorView";
import { cursorOf, isIr } from "./documents";
import { messageOf, showFailure } from "./errors";
import { Installer } from "./install";
import { openFunction, watchLargeFiles } from "./largeFiles";
import { pythonEnvironments } from "./locate";
import { goToSource, listAllocations, showIr } from "./navigation";
import { Server } from "./server";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("irlens", { log: true });
  const server = (running = new Server(new Installer(context, log), log));
  restartOnChanges(server, context);
  context.subscriptions.push(log, watchLargeFiles(server), registerCommands(server, context.extensionUri, log));
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** Starts the server, and again whenever another program might be the right one. */
function restartOnChanges(server: Server, { subscriptions }: vscode.ExtensionContext): void {
  const restart = server.restart.bind(server);
  const start = async () => {
    restart();
    const environments = await pythonEnvironments();
    if (environments) subscriptions.push(environments.onDidChangeActiveEnvironmentPath(restart));
  };
  void start();
  subscriptions.push(
    vscode.workspace.onDidGrantWorkspaceTrust(start),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("irlens.path")) restart();
      else if (event.affectsConfiguration("irlens")) void server.reconfigure();
    }),
  );
}

function registerCommands(server: Server, root: vscode.Uri, log: vscode.LogOutputChannel): vscode.Disposable {
  const layout = new CursorView(root, server, { title: "Layout", script: "layout", method: "irlens/layout" });
  const graph = new CursorView(root, server, { title: "Control Flow", script: "graph", method: "irlens/cfg" });
  const commands: Record<string, (uri?: vscode.Uri) => unknown> = {
    showLayout: () => {
      layout.show(irEditor());
    },
    showGraph: () => {
      graph.show(irEditor());
    },
    goToSource: () => goToSource(server, irEditor()),
    listAllocations: () => listAllocations(server, irEditor()),
    verify: () => server.request("irlens/verify", { textDocument: cursorOf(irEditor()).textDocument }),
    showIr: () => showIr(server, activeEditor()),
    openFunction: (uri) => openFunction(server, uri),
    restart: server.restart.bind(server),
    showLog: () => {
      log.show();
    },
  };
  const registered = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`irlens.${name}`, async (uri?: vscode.Uri) => {
      try {
        await run(uri);
      } catch (error) {
        showFailure(messageOf(error));
      }
    }),
  );
  return vscode.Disposable.from(...registered);
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor) return editor;
  throw new Error(
    'This command needs an open file. For one over 50 MB, run "irlens: Open a Function of a Large File".',
  );
}

function irEditor(): vscode.TextEditor {
  const editor = activeEditor();
  if (isIr(editor.document)) return editor;
  throw new Error("This command needs a .ll file in the active editor.");
}
