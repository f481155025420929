// Installs the wheel that the extension carries into a private environment. It is always
// installed by its path: the name "texdeck" on a public index is not ours.

import { rm } from "node:fs/promises";
import * as path from "node:path";

import * as vscode from "vscode";

import { type Command, run, versionOf } from "./programs";
import { chosenProgram } from "./settings";

const OLDEST_MINOR = 11;
const PYTHON = `Python 3.${String(OLDEST_MINOR)} or newer`;
const PYTHONS: Command[] = [
  ["python3"],
  ["python"],
  ["py", "-3"],
  ["python3.14"],
  ["python3.13"],
  ["python3.12"],
  ["python3.11"],
];

export function extensionVersion(context: vscode.ExtensionContext): string {
  return (context.extension.packageJSON as { version: string }).version;
}

export function privateProgram(context: vscode.ExtensionContext, name = "texdeck"): string {
  const scripts = process.platform === "win32" ? "Scripts" : "bin";
  return path.join(environment(context), scripts, name);
}

/** Resolves to false when the user cancels, and rejects with a message fit to show. */
export async function installServer(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Promise<boolean> {
  const recipes = await findRecipes(context);
  const title = "Installing the texdeck server…";
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (_progress, token) => {
    const abort = new AbortController();
    token.onCancellationRequested(() => {
      abort.abort();
    });
    for (const recipe of recipes) {
      await rm(path.dirname(environment(context)), { recursive: true, force: true });
      if (await follow(recipe, abort.signal, log)) {
        return true;
      }
      if (abort.signal.aborted) {
        return false;
      }
    }
    throw new Error(
      "The texdeck server could not be installed. Check that the network is up and that " +
        "Python has its venv module (the log has the details), then try again.",
    );
  });
}

/** Each version has its own, so that an updated extension installs its own server. */
function environment(context: vscode.ExtensionContext): string {
  return path.join(context.globalStorageUri.fsPath, "server", extensionVersion(context));
}

/** The ways to install that this machine offers, in the order in which to try them. */
async function findRecipes(context: vscode.ExtensionContext): Promise<Command[][]> {
  const folder = environment(context);
  const inner = privateProgram(context, "python");
  const wheel = context.asAbsolutePath(`dist/texdeck-${extensionVersion(context)}-py3-none-any.whl`);
  const { python, tooOld } = await findPython();
  const recipes: Command[][] = [];
  if (python) {
    recipes.push([
      [...python, "-m", "venv", folder],
      [inner, "-m", "pip", "install", wheel],
    ]);
  }
  if (await versionOf(["uv"])) {
    recipes.push([
      ["uv", "venv", "--python", `>=3.${String(OLDEST_MINOR)}`, folder],
      ["uv", "pip", "install", "--compile-bytecode", "--python", inner, wheel],
    ]);
  }
  if (recipes.length === 0) {
    const found = tooOld ? `only Python ${tooOld}` : "no Python";
    throw new Error(
      `texdeck needs ${PYTHON}, and found ${found}. Install it or uv, or set texdeck.pythonPath.`,
    );
  }
  return recipes;
}

async function findPython(): Promise<{ python?: Command; tooOld?: string }> {
  const configured = chosenProgram("pythonPath");
  let tooOld: string | undefined;
  for (const python of configured ? [[configured] as const] : PYTHONS) {
    const version = await versionOf(python);
    if (version?.startsWith("3.") && parseInt(version.slice(2)) >= OLDEST_MINOR) {
      return { python };
    }
    tooOld ??= version;
  }
  return { tooOld };
}

async function follow(
  recipe: Command[],
  signal: AbortSignal,
  log: vscode.LogOutputChannel,
): Promise<boolean> {
  try {
    for (const command of recipe) {
      log.info(command.join(" "));
      log.info(await run(command, signal));
    }
    return true;
  } catch (error) {
    log.error(error as Error);
    return false;
  }
}
