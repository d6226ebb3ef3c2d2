// The side bar's tree: workspaces if there are several, then nodes, then their items.
import path from "node:path";
import * as vscode from "vscode";
import { type Item, type Node, type State, stateLabels, type Workspace } from "./protocol";
import { isFile, type Snapshot } from "./snapshot";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

const ruleIcons: Record<State, [icon: string, color?: string]> = {
  advisory: ["info"],
  proposed: ["unverified", "list.warningForeground"],
  in_force: ["shield", "charts.green"],
  changed: ["shield", "list.warningForeground"],
};

export class Row extends vscode.TreeItem {
  readonly children: Row[] = [];

  /** The target is what a command on this row acts on: an item's file, or a node's folder. */
  constructor(
    readonly parent: Row | undefined,
    name: string,
    readonly target: vscode.Uri,
  ) {
    super(name, None);
    parent?.children.push(this);
  }
}

export class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("pathrule.tree", { treeDataProvider: this });

  private roots: Row[] = [];
  private current: Row | undefined;
  /** The last active file that was not itself an item, so that opening one does not fold the tree. */
  private followed: Snapshot["active"];

  constructor() {
    this.view.onDidChangeVisibility(() => {
      this.reveal();
    });
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  getChildren(row?: Row): Row[] {
    return row ? row.children : this.roots;
  }

  getParent(row: Row): Row | undefined {
    return row.parent;
  }

  show({ workspaces, active }: Snapshot): void {
    const filled = workspaces.filter((workspace) => workspace.nodes.length > 0);
    const onItem = filled.some((workspace) => workspace.nodes.some((node) => node.items.some((item) => isFile(item.uri, active?.file))));
    if (active && !onItem) this.followed = active;

    const nodes = filled.flatMap((workspace) => {
      const parent = filled.length > 1 ? workspaceRow(workspace) : undefined;
      return workspace.nodes.map((node) => this.nodeRow(parent, workspace, node));
    });
    this.roots = [...new Set(nodes.map((row) => row.parent ?? row))];
    this.current = onItem
      ? nodes.flatMap((row) => row.children).find((row) => row.target.fsPath === active?.file.fsPath)
      : active && nodes.findLast((row) => row.description);
    this.changed.fire(undefined);
    this.reveal();
  }

  private nodeRow(parent: Row | undefined, workspace: Workspace, node: Node): Row {
    const followed = this.followed;
    const applying = new Set(followed?.applicable.items.filter((item) => item.node === node.path).map((item) => item.uri));
    const applies = node.items.some((item) => applying.has(item.uri));

    const row = new Row(parent, node.path, vscode.Uri.joinPath(vscode.Uri.parse(workspace.uri), node.path));
    row.collapsibleState = applies || !followed ? Expanded : Collapsed;
    // VS Code remembers by id whether a row is open, and would overrule the state above.
    row.id = JSON.stringify([workspace.uri, node.path, row.collapsibleState]);
    row.description = applies && followed && `applies to ${path.basename(followed.file.fsPath)}`;
    row.iconPath = new vscode.ThemeIcon("symbol-folder"); // "folder" defers to the file icon theme, which may have none
    row.contextValue = "node";
    for (const item of node.items) {
      itemRow(row, item, followed !== undefined && !applying.has(item.uri));
    }
    return row;
  }

  private reveal(): void {
    // Revealing a row in a hidden view would open the side bar.
    if (this.view.visible && this.current) {
      this.view.reveal(this.current).then(undefined, () => undefined); // a newer snapshot has replaced the row
    }
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

function workspaceRow(workspace: Workspace): Row {
  const row = new Row(undefined, workspace.name, vscode.Uri.parse(workspace.uri));
  row.id = workspace.uri;
  row.collapsibleState = Expanded;
  row.iconPath = new vscode.ThemeIcon("repo");
  row.contextValue = "node";
  return row;
}

function itemRow(parent: Row, item: Item, dimmed: boolean): Row {
  const rule = item.kind === "rule";
  const [icon, color] = rule ? ruleIcons[item.state] : [item.kind === "memory" ? "bookmark" : "tools"];
  const shade = dimmed ? "disabledForeground" : color;

  const row = new Row(parent, item.title, vscode.Uri.parse(item.uri));
  row.description = rule ? stateLabels[item.state] : item.kind;
  row.tooltip = `${item.title}\n${item.id} · ${rule ? `${item.priority} priority · ` : ""}${row.description}`;
  row.iconPath = new vscode.ThemeIcon(icon, shade === undefined ? undefined : new vscode.ThemeColor(shade));
  row.contextValue = item.state;
  row.command = { title: "Open", command: "vscode.open", arguments: [row.target] };
  return row;
}
