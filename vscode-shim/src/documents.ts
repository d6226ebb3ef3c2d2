// Shows the program's output in read-only tabs.
import * as vscode from "vscode";

const scheme = "pathrule";

export class Documents implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(scheme, this);

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.texts.get(uri.query);
  }

  /** Returns a function that closes the tab. The language pathrule-report is plain text that wraps. */
  async show(name: string, language: "diff" | "pathrule-report", text: string): Promise<() => Promise<void>> {
    // VS Code caches a document by its URI, so each text gets a new one.
    const uri = vscode.Uri.from({ scheme, path: name, query: String(this.texts.size) });
    this.texts.set(uri.query, text);
    const document = await vscode.languages.setTextDocumentLanguage(await vscode.workspace.openTextDocument(uri), language);
    await vscode.window.showTextDocument(document, { preview: false });
    return async () => {
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
      await vscode.window.tabGroups.close(tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString()));
    };
  }

  dispose(): void {
    this.registration.dispose();
  }
}
