// New Rule, Memory and Skill Here.
import * as vscode from "vscode";
import { chooseFolder, clickedPlace } from "./place";
import type { Kind } from "./protocol";
import type { Server } from "./server";
import { activeFile } from "./snapshot";

const examples: Record<Kind, string> = {
  rule: "Handlers go through the store",
  memory: "Prices are stored in cents",
  skill: "Add a database migration",
};

export async function add(server: Server, kind: Kind, argument: unknown): Promise<void> {
  await server.required(); // before the person types anything
  const file = activeFile();
  const place = clickedPlace(argument) ?? (file ? vscode.Uri.joinPath(file, "..") : await chooseFolder());
  if (!place) return;

  const box = { title: `New ${kind}`, ignoreFocusOut: true };
  const title = await vscode.window.showInputBox({
    ...box,
    prompt: "Give it a one-line title.",
    placeHolder: examples[kind],
    validateInput: (text) => (text.trim() ? undefined : "Type a title."),
  });
  if (title === undefined) return;
  const id = await vscode.window.showInputBox({
    ...box,
    prompt: "Choose its id, which names its file.",
    value: suggestId(title),
    validateInput: (text) => (text.trim() ? undefined : "Type an id."),
  });
  if (id === undefined) return;
  await server.execute("add", { uri: place.toString(), kind, id: id.trim(), title });
}

function suggestId(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.slice(0, 6).join("-");
}
