// Installs the wheel that the extension carries into an environment of its own.
import { execFile } from "node:child_process";
import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { messageOf, SETUP_ACTIONS, showFailure } from "./errors";
import { activePython, onPath, programIn } from "./locate";

const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11"];
const IS_NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 11))";

export class Installer {
  /** Named by version, so that a new extension never runs an old server. */
  readonly environment: string;
  private readonly environments: string;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.environments = path.join(context.globalStorageUri.fsPath, "server");
    this.environment = path.join(this.environments, (context.extension.packageJSON as { version: string }).version);
  }

  /** Asks, installs, and says whether there is a server now. */
  async offer(): Promise<boolean> {
    const choice = await vscode.window.showErrorMessage(
      "The irlens server was not found. Install it into an environment of its own? pip will download its dependencies.",
      "Install",
      "Open Setting",
    );
    if (choice === "Open Setting") await vscode.commands.executeCommand("workbench.action.openSettings", "irlens.path");
    if (choice !== "Install") return false;
    const options = { location: vscode.ProgressLocation.Notification, title: "Installing irlens", cancellable: true };
    return vscode.window.withProgress(options, async (progress, token) => {
      const abort = new AbortController();
      token.onCancellationRequested(() => {
        abort.abort();
      });
      try {
        await this.install(progress, abort.signal);
        return true;
      } catch (error) {
        await fs.rm(this.environment, { recursive: true, force: true });
        if (!token.isCancellationRequested) {
          showFailure(`irlens was not installed. ${messageOf(error)}`, { Retry: ["irlens.restart"], ...SETUP_ACTIONS });
        }
        return false;
      }
    });
  }

  private async install(progress: vscode.Progress<{ message: string }>, signal: AbortSignal): Promise<void> {
    const python = await this.findPython(signal);
    if (!python) throw new Error("It needs Python 3.11 or later: install one, and put it on PATH.");

    progress.report({ message: "creating a Python environment" });
    await fs.rm(this.environments, { recursive: true, force: true });
    const created = await this.run(python, ["-m", "venv", this.environment], signal);
    const ownPython = created && (await programIn(this.environment, "python"));
    if (!ownPython)
      throw new Error(`${python} could not create an environment. On Debian or Ubuntu, install python3-venv.`);

    progress.report({ message: "downloading dependencies" });
    if (!(await this.run(ownPython, ["-m", "pip", "install", "--no-input", await this.wheel()], signal))) {
      throw new Error("pip failed: see the log, and check that it can reach a package index. Or set irlens.path.");
    }
  }

  private async findPython(signal: AbortSignal): Promise<string | undefined> {
    for (const python of await Promise.all([activePython(), ...PYTHONS.map(onPath)])) {
      if (python && (await this.run(python, ["-c", IS_NEW_ENOUGH], signal))) return python;
    }
    return undefined;
  }

  private async wheel(): Promise<string> {
    const folder = this.context.asAbsolutePath("dist");
    const name = (await fs.readdir(folder)).find((file) => file.endsWith(".whl"));
    if (!name) throw new Error("This build of the extension carries no server: build it with `make vsix`.");
    return path.join(folder, name);
  }

  /** Runs Python with its output in the log, and says whether it succeeded. */
  private run(python: string, args: string[], signal: AbortSignal): Promise<boolean> {
    this.log.info([python, ...args].join(" "));
    return new Promise((resolve) => {
      // -I keeps the working directory out of the import path.
      const child = execFile(python, ["-I", ...args], { cwd: os.homedir(), signal }, (error) => {
        resolve(error === null);
      });
      for (const stream of [child.stdout, child.stderr]) {
        stream?.on("data", (text: string) => {
          this.log.info(text.trimEnd());
        });
      }
    });
  }
}
