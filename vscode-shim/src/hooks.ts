// Install Hooks: pick the clients, read the diff, confirm, then see what is left to do.
import * as vscode from "vscode";
import { findBinary, run } from "./binary";
import type { Documents } from "./documents";
import { offerPathCopy } from "./path-copy";
import { chooseFolder } from "./place";

const clients = [
  { name: "claude", label: "Claude Code", picked: true },
  { name: "codex", label: "Codex", picked: true },
  { name: "cursor", label: "Cursor", picked: true },
  { name: "copilot", label: "Copilot", picked: true },
  { name: "windsurf", label: "Windsurf", description: "gets the rules as text, with no hooks" },
  { name: "git", label: "git", description: "checks each commit" },
];

export async function installHooks(context: vscode.ExtensionContext, documents: Documents): Promise<void> {
  const binary = findBinary(context);
  const folder = await chooseFolder();
  if (!folder) return;
  const title = "Install Hooks";
  const chosen = await vscode.window.showQuickPick(clients, { title, placeHolder: "The clients that your team uses", canPickMany: true, ignoreFocusOut: true });
  if (!chosen?.length) return;
  const args = ["install-hooks", "--client", chosen.map((client) => client.name).join(",")];

  // A failure that comes with a plan concerns one client, and the others can be installed.
  const plan = await run(binary, [...args, "--dry-run"], folder.fsPath);
  if (!plan.stdout) throw new Error(plan.stderr);
  if (plan.stdout.trim() !== "Nothing to change.") {
    // The question covers the first three lines.
    const close = await documents.show("Hooks to install", "diff", `\n\n\n${plan.ok ? "" : plan.stderr}${plan.stdout}`);
    // A modal dialog would keep the person from scrolling through the diff.
    const yes = "Write these changes";
    const answer = await vscode.window.showQuickPick([yes, "Cancel"], { title, placeHolder: "Nothing is written yet. The diff is open below.", ignoreFocusOut: true });
    await close();
    if (answer !== yes) return;
  }

  const note = await offerPathCopy(context, binary);
  const result = await run(binary, args, folder.fsPath);
  const report = [result.stderr, note, result.stdout].map((part) => part.trim()).filter(Boolean).join("\n\n");
  await documents.show(result.ok ? "Hooks installed" : "Hooks not all installed", "pathrule-report", report);
  if (!result.ok) throw new Error("Some hooks were not installed. The open tab says why.");
}
