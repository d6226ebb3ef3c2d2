// Works out which file or folder a command is meant for.
import * as vscode from "vscode";
import { Row } from "./tree";

/** What was clicked in the Explorer or the tree. The palette passes nothing. */
export function clicked(argument: unknown): vscode.Uri | undefined {
  if (argument instanceof Row) return argument.target;
  return argument instanceof vscode.Uri ? argument : undefined;
}

/** A node in the tree, or anything in the Explorer. The view's title buttons pass the focused row, which may be an item. */
export function clickedPlace(argument: unknown): vscode.Uri | undefined {
  return clicked(argument instanceof Row && argument.contextValue !== "node" ? argument.parent : argument);
}

/** Asks only if several folders are open. It is undefined if the person cancels. */
export async function chooseFolder(): Promise<vscode.Uri | undefined> {
  const [first, second] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new Error("Open a repository's folder first.");
  return (second ? await vscode.window.showWorkspaceFolderPick() : first)?.uri;
}
