// Lets a request run a compiler, which a workspace's compile_commands.json names, only if the workspace is trusted.
import * as vscode from "vscode";
import { ResponseError } from "vscode-languageclient/node";
import { withStatus } from "./navigation";

type Request<Result> = (compile: boolean, token?: vscode.CancellationToken) => Promise<Result>;

export async function withCompiler<Result>(title: string, request: Request<Result>): Promise<Result> {
  try {
    return await withStatus(title, request(false));
  } catch (error) {
    if (!(error instanceof ResponseError && (error.data as { needsCompiler?: boolean } | null)?.needsCompiler)) {
      throw error;
    }
    if (!vscode.workspace.isTrusted) {
      throw new Error(`${error.message}. In Restricted Mode, irlens runs no compiler.`, { cause: error });
    }
  }
  const options = { location: vscode.ProgressLocation.Notification, title: "irlens: Compiling", cancellable: true };
  return vscode.window.withProgress(options, (_, token) => request(true, token));
}
