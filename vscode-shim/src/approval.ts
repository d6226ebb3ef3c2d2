// Approve and Revoke. This only finds the rule: the server asks for the person's consent.
import * as vscode from "vscode";
import { clicked } from "./place";
import { type State, stateLabels, treeRequest } from "./protocol";
import type { Server } from "./server";
import { activeFile, isFile } from "./snapshot";
import { label } from "./text";

type Decision = "approve" | "revoke";

const offers: Record<Decision, { states: State[]; none: string }> = {
  approve: { states: ["proposed", "changed"], none: 'No rule is waiting for approval. To propose one, give it a check and "enforcement: strict", and save it.' },
  revoke: { states: ["in_force", "changed"], none: "No rule is in force." },
};

export async function decide(server: Server, decision: Decision, argument: unknown): Promise<void> {
  const uri = clicked(argument)?.toString() ?? (await chooseRule(server, decision));
  if (uri) await server.execute(decision, { uri });
}

async function chooseRule(server: Server, decision: Decision): Promise<string | undefined> {
  const client = await server.required();
  const { workspaces } = await client.sendRequest(treeRequest);
  const { states, none } = offers[decision];
  const choices = new Map<string, vscode.QuickPickItem & { uri: string }>(); // a rule can sit at several nodes
  for (const workspace of workspaces) {
    for (const { uri, id, title, state } of workspace.nodes.flatMap((node) => node.items)) {
      if (!states.includes(state)) continue;
      if (isFile(uri, activeFile())) return uri;
      const detail = workspaces.length > 1 ? label(workspace.name) : undefined;
      choices.set(uri, { uri, label: label(title), description: label(`${id} · ${stateLabels[state]}`), detail });
    }
  }
  if (choices.size === 0) {
    void vscode.window.showInformationMessage(none);
    return undefined;
  }
  return (await vscode.window.showQuickPick([...choices.values()], { placeHolder: `The rule to ${decision}`, matchOnDescription: true }))?.uri;
}
