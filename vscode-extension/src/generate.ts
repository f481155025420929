// Runs the server's command with progress, and shows what came of it.

import { randomUUID } from "node:crypto";

import * as vscode from "vscode";
import {
  ErrorCodes,
  ExecuteCommandRequest,
  type LanguageClient,
  LSPErrorCodes,
  ResponseError,
  WorkDoneProgress,
} from "vscode-languageclient/node";

import { type FailureData, GENERATE_SLIDES, type GenerateRequest, type Remedy } from "./protocol";
import type { Server } from "./server";
import { openDeck, openPdf, plain } from "./show";

const BUILD_PDF = "Build and view the PDF";
const MOST_BUTTONS = 3;
/** The user asked for the first, and a server that stops has its own message. */
const UNSPOKEN: number[] = [LSPErrorCodes.RequestCancelled, ErrorCodes.PendingResponseRejected];

interface Outcome {
  deck: vscode.Uri;
  summary: string;
}

export async function generateForFile(
  server: Server,
  file: vscode.Uri | undefined,
  extras: Partial<GenerateRequest> = {},
): Promise<void> {
  const uri = file ?? fileInView();
  if (uri?.scheme === "file") {
    await generate(server, { uri: uri.toString(), ...extras });
  } else if (uri?.scheme === "untitled") {
    await vscode.window.showErrorMessage("Save the paper first: its slides are written beside it.");
  } else {
    await vscode.window.showErrorMessage("Open a .tex file of the paper, then try again.");
  }
}

export async function generateForTalk(server: Server, file: vscode.Uri | undefined): Promise<void> {
  const minutes = await vscode.window.showInputBox({
    prompt: "How many minutes is the talk?",
    validateInput: (text) => (/^\s*[1-9]\d*\s*$/.test(text) ? null : "Type a whole number."),
  });
  if (minutes !== undefined) {
    await generateForFile(server, file, { minutes: Number(minutes) });
  }
}

export async function generate(server: Server, request: GenerateRequest): Promise<void> {
  if (request.pdf && !vscode.workspace.isTrusted) {
    await vscode.window.showErrorMessage("Building the PDF runs TeX. Trust this workspace first.");
    return;
  }
  const client = await server.connect();
  if (client === undefined) {
    return;
  }
  const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty);
  let outcome: Outcome;
  try {
    outcome = await send(client, { ifModelsMissing: "ask", ...request });
  } catch (error) {
    const remedy = await explain(error as Error);
    if (remedy) {
      await generate(server, { ...request, ...remedy.arguments });
    }
    return;
  }
  await openDeck(outcome.deck, unsaved);
  if (request.pdf) {
    await openPdf(outcome.deck);
  }
  // The command is done, however long the message stays.
  void report(server, request, outcome.summary);
}

async function report(server: Server, request: GenerateRequest, summary: string): Promise<void> {
  const buttons = vscode.workspace.isTrusted && !request.pdf ? [BUILD_PDF] : [];
  if (await vscode.window.showInformationMessage(plain(summary), ...buttons)) {
    const { uri, minutes, ifModelsMissing } = request;
    await generate(server, { uri, minutes, ifModelsMissing, pdf: true });
  }
}

/** The focus may be on the PDF or the log, with the paper beside it. */
function fileInView(): vscode.Uri | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors]
    .map((editor) => editor?.document.uri)
    .find((uri) => uri?.scheme === "untitled" || /\.(tex|ltx|bib)$/i.test(uri?.path ?? ""));
}

/** The library's own progress has no Cancel button, so we bring our own token. */
async function send(client: LanguageClient, request: GenerateRequest): Promise<Outcome> {
  const location = vscode.ProgressLocation.Notification;
  const options = { location, title: "Generating slides", cancellable: true };
  return vscode.window.withProgress(options, async (progress, cancellation) => {
    const workDoneToken = randomUUID();
    let summary = "";
    let shown = 0;
    const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, (step) => {
      if (step.kind === "end") {
        summary = step.message ?? "";
      } else {
        const percentage = step.percentage ?? 0;
        progress.report({ message: plain(step.message ?? ""), increment: percentage - shown });
        shown = percentage;
      }
    });
    try {
      const call = { command: GENERATE_SLIDES, arguments: [request], workDoneToken };
      const answer: unknown = await client.sendRequest(ExecuteCommandRequest.type, call, cancellation);
      return { deck: vscode.Uri.parse((answer as { uri: string }).uri), summary };
    } finally {
      listener.dispose();
    }
  });
}

/** Shows a failure with the remedies that the server offers, and gives the one chosen. */
async function explain(error: Error): Promise<Remedy | undefined> {
  if (error instanceof ResponseError && UNSPOKEN.includes(error.code)) {
    return undefined;
  }
  const data = error instanceof ResponseError ? (error.data as Partial<FailureData> | null) : null;
  const remedies = data?.remedies ?? [];
  if (remedies.length === 0) {
    await vscode.window.showErrorMessage(plain(error.message));
    return undefined;
  }
  if (remedies.length <= MOST_BUTTONS) {
    return vscode.window.showWarningMessage(plain(error.message), ...remedies);
  }
  const items = remedies.map((remedy) => ({ label: remedy.title, remedy }));
  return (await vscode.window.showQuickPick(items, { title: error.message }))?.remedy;
}
