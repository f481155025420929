// Finds a server that this extension can talk to.

import type * as vscode from "vscode";

import { extensionVersion, privateProgram } from "./install";
import { versionOf } from "./programs";
import { chosenProgram } from "./settings";

/** There is no server to start. The message names the remedy. */
export class NoServerError extends Error {
  constructor(
    message: string,
    readonly remedy: "install" | "settings",
  ) {
    super(message);
  }
}

/** The configured server, or else the one on the PATH, or else the one that we installed. */
export async function locateServer(context: vscode.ExtensionContext): Promise<string> {
  const wanted = extensionVersion(context);
  const configured = chosenProgram("serverPath");
  let otherVersion: string | undefined;
  for (const program of configured ? [configured] : ["texdeck", privateProgram(context)]) {
    const version = await versionOf([program]);
    if (version !== undefined && series(version) === series(wanted)) {
      return program;
    }
    otherVersion ??= version;
  }
  const mismatch = otherVersion && `is version ${otherVersion}, and this extension needs ${wanted}`;
  if (configured) {
    const cause = `The texdeck server at ${configured} ${mismatch ?? "does not run"}.`;
    throw new NoServerError(`${cause} Correct or clear texdeck.serverPath.`, "settings");
  }
  const cause = mismatch
    ? `The texdeck on the PATH ${mismatch}.`
    : "texdeck needs its server, a Python program.";
  throw new NoServerError(`${cause} Install it into a private environment?`, "install");
}

/** Versions that differ only in their last number understand each other. */
function series(version: string): string {
  return version.split(".", 2).join(".");
}
