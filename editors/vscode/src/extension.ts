import * as vscode from "vscode";
import { withCompiler } from "./compiling";
import { Costs, toggleCosts } from "./costs";
import { CursorView } from "./cursorView";
import { cursorOf, isIr, show } from "./documents";
import { isCancellation, messageOf, showFailure } from "./errors";
import { Installer } from "./install";
import { openFunction, watchLargeFiles } from "./largeFiles";
import { pythonEnvironments } from "./locate";
import { goToSource, listAllocations } from "./navigation";
import { Reading } from "./reading";
import { Server } from "./server";
import { ShowIr } from "./showIr";
import { showStatus } from "./status";
import { Texts } from "./texts";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("irlens", { log: true });
  const server = (running = new Server(new Installer(context, log), log));
  startWhenNeeded(server, context);
  const commands = registerCommands(server, context.extensionUri, log);
  context.subscriptions.push(log, watchLargeFiles(server), showStatus(server), new Costs(server, log), commands);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** Starts the server for the first file of IR, and again whenever another program might be the right one. */
function startWhenNeeded(server: Server, { subscriptions }: vscode.ExtensionContext): void {
  const restart = () => {
    if (server.isStarted) server.restart();
  };
  const opened = (document: vscode.TextDocument) => {
    if (isIr(document)) server.need();
  };
  const followPython = async () => {
    const environments = await pythonEnvironments();
    if (environments) subscriptions.push(environments.onDidChangeActiveEnvironmentPath(restart));
  };
  const first = server.onDidChangeTrouble(() => {
    first.dispose(); // Not before, as asking starts the Python extension.
    void followPython();
  });
  vscode.workspace.textDocuments.forEach(opened);
  subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidGrantWorkspaceTrust(() => {
      restart();
      if (server.isStarted) void followPython();
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("irlens.path")) restart();
      else if (event.affectsConfiguration("irlens")) void server.reconfigure();
    }),
  );
}

function registerCommands(server: Server, root: vscode.Uri, log: vscode.LogOutputChannel): vscode.Disposable {
  const layout = new CursorView(root, server, { title: "Layout", script: "layout", method: "irlens/layout" });
  const graph = new CursorView(root, server, { title: "Control Flow", script: "graph", method: "irlens/cfg" });
  const texts = new Texts();
  const reading = new Reading(server, texts);
  const showIr = new ShowIr(server);
  const commands: Record<string, (uri?: vscode.Uri | string, line?: unknown) => unknown> = {
    showLayout: () => {
      layout.show(irEditor());
    },
    showGraph: () => {
      graph.show(irEditor());
    },
    readAsSource: () => reading.open(irEditor()),
    goToSource: () => goToSource(server, irEditor()),
    listAllocations: () => listAllocations(server, irEditor()),
    verify: () => server.request("irlens/verify", { textDocument: cursorOf(irEditor()).textDocument }),
    showIr: async (uri, line) =>
      typeof uri === "string" && typeof line === "number" // from the link in a cost's hover
        ? showIr.run(await show(vscode.Uri.parse(uri)), line)
        : showIr.run(activeEditor()),
    showHistory: () => showHistory(server, texts, activeEditor()),
    toggleCosts,
    openFunction: (uri) => openFunction(server, uri instanceof vscode.Uri ? uri : undefined),
    install: () => server.install(),
    restart: () => {
      server.restart();
      server.need();
    },
    showLog: () => {
      log.show();
    },
  };
  const registered = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`irlens.${name}`, async (uri?: vscode.Uri | string, line?: unknown) => {
      try {
        await run(uri, line);
      } catch (error) {
        if (isCancellation(error)) return;
        log.error(messageOf(error)); // A notification runs a compiler's lines together.
        showFailure(messageOf(error), messageOf(error).includes("\n") ? { "Show Log": ["irlens.showLog"] } : {});
      }
    }),
  );
  return vscode.Disposable.from(texts, reading, showIr, ...registered);
}

async function showHistory(server: Server, texts: Texts, editor: vscode.TextEditor): Promise<void> {
  if (editor.document.isDirty && !isIr(editor.document)) throw new Error("Save the file first: it is to be compiled.");
  const { title, text } = await withCompiler("Comparing the passes", (compile, token) =>
    server.request("irlens/history", { ...cursorOf(editor), compile }, token),
  );
  await texts.showBeside(texts.set(`History of ${title}`, text), "plaintext");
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
