// Wires the commands to the server. What a slide says is decided there, never here.

import * as vscode from "vscode";

import { generate, generateForFile, generateForTalk } from "./generate";
import { Server } from "./server";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("texdeck", { log: true });
  const started: Server = new Server(context, log, (request) => generate(started, request));
  server = started;

  // The client library registers the server's own command, so these ids must differ from it.
  const commands: Record<string, (file?: vscode.Uri) => unknown> = {
    "texdeck.generate": (file) => generateForFile(started, file),
    "texdeck.generateForTalk": (file) => generateForTalk(started, file),
    "texdeck.buildPdf": (file) => generateForFile(started, file, { pdf: true }),
    "texdeck.restartServer": () => started.restart(),
    "texdeck.showLog": () => {
      log.show();
    },
  };
  context.subscriptions.push(
    log,
    ...Object.entries(commands).map(([id, run]) => vscode.commands.registerCommand(id, run)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("texdeck.serverPath")) {
        void started.restart();
      }
    }),
    // Trust brings the workspace's own choice of server into effect.
    vscode.workspace.onDidGrantWorkspaceTrust(() => started.restart()),
  );
  void started.connect();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
