import * as vscode from "vscode";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Notifications turn `[text](command:…)` into a link, and these messages may quote the user's file. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** Shows a failure, with a button for each command in `actions`, by its title. */
export function showFailure(message: string, actions: Record<string, [string, ...unknown[]]> = {}): void {
  void vscode.window.showErrorMessage(withoutLinks(message), ...Object.keys(actions)).then((title) => {
    const action = title && actions[title];
    return action && vscode.commands.executeCommand(...action);
  });
}

export const SETUP_ACTIONS: Parameters<typeof showFailure>[1] = {
  "Open Setting": ["workbench.action.openSettings", "irlens.path"],
  "Show Log": ["irlens.showLog"],
};
