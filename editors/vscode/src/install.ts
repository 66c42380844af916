// Installs the wheel that the extension carries into an environment of its own.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import { lock } from "proper-lockfile";
import * as vscode from "vscode";
import { activePython, onPath, programIn } from "./locate";

const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11"];
const IS_NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 11))";
const WAIT_FOR_OTHER_WINDOW = { retries: 600, minTimeout: 1000, maxTimeout: 1000 };

type Progress = vscode.Progress<{ message: string }>;

export class Installer {
  private readonly environments: string;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.environments = path.join(context.globalStorageUri.fsPath, "server");
  }

  /** Named by the wheel's content, so that a new extension never runs an old server, whatever its version. */
  async environment(): Promise<string> {
    const wheel = await this.wheel();
    const digest = createHash("sha256").update(wheel ? await fs.readFile(wheel) : "");
    return path.join(this.environments, digest.digest("hex").slice(0, 12));
  }

  /** Whether the user had an earlier build of the extension install its server, and not yet this one. */
  async isOutdated(): Promise<boolean> {
    return !existsSync(await this.environment()) && (await this.others()).length > 0;
  }

  async install(): Promise<void> {
    const options = { location: vscode.ProgressLocation.Notification, title: "Installing irlens", cancellable: true };
    await vscode.window.withProgress(options, async (progress, token) => {
      const abort = new AbortController();
      token.onCancellationRequested(() => {
        abort.abort();
      });
      await fs.mkdir(this.environments, { recursive: true });
      const onCompromised = abort.abort.bind(abort);
      const release = await lock(this.environments, { onCompromised }).catch(() => {
        progress.report({ message: "waiting for another window" });
        return undefined;
      });
      const releaseLater = release ?? (await lock(this.environments, { retries: WAIT_FOR_OTHER_WINDOW, onCompromised }));
      try {
        const isDoneThere = !release && (await programIn(await this.environment(), "irlens"));
        if (!isDoneThere) await this.replaceEnvironment(progress, abort.signal);
      } finally {
        await releaseLater();
      }
    });
  }

  private async replaceEnvironment(progress: Progress, signal: AbortSignal): Promise<void> {
    const environment = await this.environment();
    const remove = (folder: string) => fs.rm(folder, { recursive: true, force: true });
    try {
      await this.create(environment, progress, signal);
    } catch (error) {
      await remove(environment);
      throw signal.aborted ? new Error("It was cancelled.") : error;
    }
    await Promise.all((await this.others()).map(remove));
  }

  private async create(environment: string, progress: Progress, signal: AbortSignal): Promise<void> {
    const wheel = await this.wheel();
    if (!wheel) throw new Error("This build of the extension carries no server: build it with `make vsix`.");
    const python = await this.findPython(signal);
    if (!python) throw new Error("It needs Python 3.11 or later: install one, and put it on PATH.");

    progress.report({ message: "creating a Python environment" });
    const created = await this.run(python, ["-m", "venv", "--clear", environment], signal);
    const ownPython = created && (await programIn(environment, "python"));
    if (!ownPython)
      throw new Error(`${python} could not create an environment. On Debian or Ubuntu, install python3-venv.`);

    progress.report({ message: "downloading dependencies" });
    if (!(await this.run(ownPython, ["-m", "pip", "install", "--no-input", wheel], signal))) {
      throw new Error("pip failed: see the log, and check that it can reach a package index. Or set irlens.path.");
    }
  }

  private async others(): Promise<string[]> {
    const own = await this.environment();
    const names = existsSync(this.environments) ? await fs.readdir(this.environments) : [];
    return names.map((name) => path.join(this.environments, name)).filter((folder) => folder !== own);
  }

  private async findPython(signal: AbortSignal): Promise<string | undefined> {
    for (const python of await Promise.all([activePython(), ...PYTHONS.map(onPath)])) {
      if (python && (await this.run(python, ["-c", IS_NEW_ENOUGH], signal))) return python;
    }
    return undefined;
  }

  private async wheel(): Promise<string | undefined> {
    const folder = this.context.asAbsolutePath("dist");
    const name = (await fs.readdir(folder)).find((file) => file.endsWith(".whl"));
    return name && path.join(folder, name);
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
