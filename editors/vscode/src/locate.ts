// Finds the `irlens` program.
import { PythonExtension, PVSC_EXTENSION_ID } from "@vscode/python-extension";
import { execFile } from "node:child_process";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

const VERSION_TIMEOUT_MS = 60_000;

export async function namedServer(): Promise<string | undefined> {
  const setting = vscode.workspace.getConfiguration("irlens").get<string>("path");
  return setting ? fromSetting(setting) : undefined;
}

/** In order: that of the active Python environment, that on PATH, and that of the extension's own environment. */
export async function foundServers(ownEnvironment: string): Promise<string[]> {
  const python = await activePython();
  const active = python ? await programIn(path.dirname(python), "irlens") : undefined;
  return [active, await onPath("irlens"), await programIn(ownEnvironment, "irlens")].filter((each) => each !== undefined);
}

async function fromSetting(setting: string): Promise<string> {
  const expanded = setting.replace(/^~(?=[/\\])/, () => os.homedir()).replace(/^\$\{workspaceFolder\}/, ".");
  const isName = path.basename(expanded) === expanded;
  if (!isName && !path.isAbsolute(expanded) && !vscode.workspace.isTrusted) {
    throw new Error(`irlens.path is "${setting}", which lies in the workspace. Trust the workspace to run it.`);
  }
  const program = await onPath(isName ? expanded : path.resolve(workingDirectory(), expanded));
  if (!program) throw new Error(`irlens.path is "${setting}", which is not a program. Correct it, or clear it.`);
  return program;
}

/** Asked first, since the language client answers a broken program with five restarts and no reason. */
export function versionOf(program: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { cwd: workingDirectory(), timeout: VERSION_TIMEOUT_MS };
    execFile(program, ["--version"], options, (error, output, complaint) => {
      if (!error && output.includes("irlens")) {
        resolve(output.trim());
        return;
      }
      const lastLine = complaint.trim().split("\n").at(-1) ?? "";
      // The program itself was found, so what is missing is the interpreter that its first line names.
      const failure = error?.code === "ENOENT" ? "its Python has gone, as after an upgrade" : error?.message.trim();
      reject(new Error(`${program} does not run irlens: ${lastLine || (failure ?? "it is some other program")}`));
    });
  });
}

/** Outside an untrusted workspace, so that no relative name can reach a program in it. */
export function workingDirectory(): string {
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  return folder?.uri.fsPath ?? os.homedir();
}

export async function onPath(name: string): Promise<string | undefined> {
  return (await which(name, { nothrow: true })) ?? undefined;
}

/** A program of the Python environment at `folder`, on any platform. */
export async function programIn(folder: string, name: string): Promise<string | undefined> {
  const found = await Promise.all(["", "bin", "Scripts"].map((part) => onPath(path.join(folder, part, name))));
  return found.find(Boolean);
}

/** The workspace chooses the active environment, and often holds it: so it counts only with trust. */
export async function pythonEnvironments(): Promise<PythonExtension["environments"] | undefined> {
  if (!vscode.workspace.isTrusted || !vscode.extensions.getExtension(PVSC_EXTENSION_ID)) return undefined;
  return (await PythonExtension.api()).environments;
}

export async function activePython(): Promise<string | undefined> {
  const environments = await pythonEnvironments();
  const active = await environments?.resolveEnvironment(environments.getActiveEnvironmentPath());
  return active?.executable.uri?.fsPath;
}
