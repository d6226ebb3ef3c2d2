// What the server adds to the language server protocol. docs/editors.md describes it.
import { NotificationType, RequestType, RequestType0 } from "vscode-languageclient/node";

export type Kind = "rule" | "memory" | "skill";
export type State = "advisory" | "proposed" | "in_force" | "changed";

export interface Item {
  id: string;
  kind: Kind;
  title: string;
  priority: string;
  state: State;
  uri: string;
}

export interface Node {
  path: string;
  items: Item[];
}

export interface Workspace {
  uri: string;
  name: string;
  nodes: Node[];
}

export interface Applicable {
  summary: string;
  items: (Item & { node: string })[];
}

export const treeRequest = new RequestType0<{ workspaces: Workspace[] }, void>("pathrule/tree");
export const applicableRequest = new RequestType<{ uri: string }, Applicable, void>("pathrule/applicable");
export const changedNotification = new NotificationType<object>("pathrule/changed");

export const stateLabels: Record<State, string> = {
  advisory: "advisory",
  proposed: "proposed",
  in_force: "in force",
  changed: "in force, change proposed",
};
