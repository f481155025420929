// Runs other programs: never through a shell, and never from the workspace's folder.

import { execFile } from "node:child_process";
import * as os from "node:os";
import { promisify } from "node:util";

/** Python imports from its working folder, and Windows looks there for programs. */
export const NEUTRAL_FOLDER = os.homedir();

export type Command = readonly [program: string, ...parameters: string[]];

/** Gives what the program printed, and rejects with its error output when it fails. */
export async function run([program, ...parameters]: Command, signal?: AbortSignal): Promise<string> {
  const options = { cwd: NEUTRAL_FOLDER, maxBuffer: Infinity, signal };
  const { stdout } = await promisify(execFile)(program, parameters, options);
  return stdout.trim();
}

/** What the program says to `--version`, or nothing if it does not run. */
export async function versionOf(command: Command): Promise<string | undefined> {
  const answer = await run([...command, "--version"]).catch(() => "");
  return /\d+\.\d+\S*/.exec(answer)?.[0];
}
