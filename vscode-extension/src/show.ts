// Puts the deck, its PDF and the server's words in front of the author.

import * as vscode from "vscode";

/** Opens the deck beside the paper. `unsaved` are the documents that the author had not saved. */
export async function openDeck(deck: vscode.Uri, unsaved: vscode.TextDocument[]): Promise<void> {
  const document = await vscode.workspace.openTextDocument(deck);
  // An open deck is updated in its buffer. Saving is ours to do if all its changes are ours.
  if (document.isDirty && !unsaved.includes(document)) {
    await document.save();
  }
  const visible = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  const viewColumn = visible?.viewColumn ?? vscode.ViewColumn.Beside;
  // The focus stays in the paper, so that LaTeX Workshop keeps it as its root file.
  const options = { viewColumn, preview: false, preserveFocus: true };
  const editor = await vscode.window.showTextDocument(document, options);
  if (visible === undefined && editor.selection.active.line === 0) {
    // The frames are what the author came for, not the preamble.
    const start = document.positionAt(document.getText().indexOf("\\begin{document}"));
    editor.selection = new vscode.Selection(start, start);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.AtTop);
  }
}

export async function openPdf(deck: vscode.Uri): Promise<void> {
  const pdf = deck.with({ path: deck.path.replace(/(\.[^./]*)?$/, ".pdf") });
  if (vscode.extensions.all.some(viewsPdf)) {
    await vscode.commands.executeCommand("vscode.open", pdf, vscode.ViewColumn.Beside);
  } else if (vscode.env.remoteName === undefined) {
    await vscode.env.openExternal(pdf);
  } else {
    await vscode.commands.executeCommand("revealInExplorer", pdf);
  }
}

/** Notifications turn `[text](target)` into a link, which may run a command. A paper may not. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}

function viewsPdf(extension: vscode.Extension<unknown>): boolean {
  const manifest = extension.packageJSON as { contributes?: { customEditors?: unknown } };
  return JSON.stringify(manifest.contributes?.customEditors ?? []).includes("*.pdf");
}
