// Owns the language client: starts it, restarts it, and explains why it cannot start.

import * as vscode from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";

import { installServer } from "./install";
import { locateServer, NoServerError } from "./locate";
import { NEUTRAL_FOLDER } from "./programs";
import type { GenerateRequest } from "./protocol";
import { chosenOptions } from "./settings";

const INSTALL = "Install";
const OPEN_SETTINGS = "Open settings";
const RESTART = "Restart";
const SHOW_LOG = "Show log";

export class Server {
  private client: LanguageClient | undefined;
  /** Starts, stops and installs wait for each other. */
  private queue: Promise<unknown> = Promise.resolve();
  private readonly files = vscode.workspace.createFileSystemWatcher("**/{*.tex,*.bib,texdeck.toml}");

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly generate: (request: GenerateRequest) => Promise<void>,
  ) {
    context.subscriptions.push(
      this.files,
      // The server then asks for the settings of each paper's own folder.
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (change.affectsConfiguration("texdeck") && this.client?.isRunning()) {
          const { type } = DidChangeConfigurationNotification;
          await this.client.sendNotification(type, { settings: null });
        }
      }),
    );
  }

  /** The running client. When there is none, the user has been told why. */
  async connect(): Promise<LanguageClient | undefined> {
    try {
      return await this.inTurn(() => this.start());
    } catch (error) {
      return (await this.offerRemedy(error as Error)) ? this.connect() : undefined;
    }
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.connect();
  }

  async stop(): Promise<void> {
    await this.inTurn(async () => {
      const client = this.client;
      this.client = undefined;
      // The library kills a server that does not answer, and has logged that.
      await client?.dispose().catch(() => undefined);
    });
  }

  private inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = this.queue.then(job);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async start(): Promise<LanguageClient> {
    if (!this.client?.isRunning()) {
      const command = await locateServer(this.context);
      const program = { command, args: ["serve", "--stdio"], options: { cwd: NEUTRAL_FOLDER } };
      this.client = new QuietClient("texdeck", "texdeck", program, this.clientOptions());
      await this.client.start();
    }
    return this.client;
  }

  private clientOptions(): LanguageClientOptions {
    return {
      // LaTeX Workshop gives some .tex files other language ids.
      documentSelector: [{ scheme: "file", pattern: "**/*.{tex,ltx,bib}" }],
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      synchronize: { fileEvents: this.files },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          if (this.client?.initializeResult) {
            void this.reportCrash();
          }
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
      middleware: {
        // Lenses and code actions get the same progress and messages as the palette.
        executeCommand: (_command, [request]) => this.generate(request as GenerateRequest),
        workspace: {
          configuration: ({ items }) =>
            items.map(({ scopeUri }) =>
              chosenOptions(scopeUri ? vscode.Uri.parse(scopeUri) : undefined),
            ),
        },
      },
    };
  }

  /** Resolves to true when it is worth starting again. */
  private async offerRemedy(error: Error): Promise<boolean> {
    if (!(error instanceof NoServerError)) {
      this.log.error(error);
      await this.complain("The texdeck server did not start. The log says why.", SHOW_LOG);
    } else if (error.remedy === "settings") {
      await this.complain(error.message, OPEN_SETTINGS);
    } else if (await vscode.window.showInformationMessage(error.message, INSTALL)) {
      try {
        return await this.inTurn(
          async () => this.client?.isRunning() || installServer(this.context, this.log),
        );
      } catch (failure) {
        await this.complain((failure as Error).message, SHOW_LOG, OPEN_SETTINGS);
      }
    }
    return false;
  }

  private async reportCrash(): Promise<void> {
    const message = "The texdeck server stopped. Restart it, or run the command again.";
    await this.complain(message, RESTART, SHOW_LOG);
  }

  private async complain(message: string, ...buttons: string[]): Promise<void> {
    const button = await vscode.window.showErrorMessage(message, ...buttons);
    if (button === SHOW_LOG) {
      this.log.show();
    } else if (button === OPEN_SETTINGS) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "texdeck Path");
    } else if (button === RESTART) {
      await this.restart();
    }
  }
}

/** Logs the library's errors without its pop-ups, so that one failure gives one message. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
