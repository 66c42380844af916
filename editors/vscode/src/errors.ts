import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";

/** A command and its arguments for each button, by its title. */
export type Actions = Record<string, [string, ...unknown[]]>;

export function isCancellation(error: unknown): boolean {
  if (error instanceof ResponseError) return error.code === LSPErrorCodes.RequestCancelled;
  return error instanceof vscode.CancellationError;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Notifications turn `[text](command:…)` into a link, and these messages may quote the user's file. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

export function showFailure(message: string, actions: Actions = {}): void {
  void vscode.window.showErrorMessage(withoutLinks(message), ...Object.keys(actions)).then((title) => {
    const action = title && actions[title];
    return action && vscode.commands.executeCommand(...action);
  });
}

export const SETUP_ACTIONS: Actions = {
  "Open Setting": ["workbench.action.openSettings", "irlens.path"],
  "Show Log": ["irlens.showLog"],
};
