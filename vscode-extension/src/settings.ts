// Reads the user's settings.

import * as os from "node:os";

import * as vscode from "vscode";

const PROGRAM_SETTINGS = ["serverPath", "pythonPath"] as const;

/**
 * The options that the user set. Defaults are left out, because a setting overrides what an
 * existing deck was made with, and a default must not.
 */
export function chosenOptions(scope: vscode.Uri | undefined): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration("texdeck", scope);
  const all = vscode.workspace.getConfiguration(undefined, scope).get<object>("texdeck", {});
  const options: Record<string, unknown> = {};
  for (const name of Object.keys(all)) {
    const levels = settings.inspect(name);
    const value = levels?.workspaceFolderValue ?? levels?.workspaceValue ?? levels?.globalValue;
    if (value != null && value !== "" && !PROGRAM_SETTINGS.some((other) => other === name)) {
      options[name] = value;
    }
  }
  return options;
}

/** A program that the user named. An untrusted workspace has no say in it. */
export function chosenProgram(name: (typeof PROGRAM_SETTINGS)[number]): string | undefined {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const settings = vscode.workspace.getConfiguration("texdeck", folder);
  if (!vscode.workspace.isTrusted) {
    return expand(settings.inspect<string>(name)?.globalValue, undefined);
  }
  return expand(settings.get<string>(name), folder?.fsPath);
}

function expand(program: string | undefined, folder: string | undefined): string | undefined {
  if (!program) {
    return undefined;
  }
  const expanded = program.replace(/^~(?=[/\\])/, () => os.homedir());
  return folder ? expanded.replace(/^(\$\{workspaceFolder\}|\.)(?=[/\\])/, () => folder) : expanded;
}
