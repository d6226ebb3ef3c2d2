// Real VS Code, as code-server, with the packaged extension installed.
import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { given, type Sandbox, writeFiles } from "./sandbox";
import { eventually } from "./wait";

const settings = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.reduceMotion": "on",
  "security.workspace.trust.startupPrompt": "always",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.hover.above": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
};

export class CodeServer {
  private readonly data: string;
  private process: ChildProcess | undefined;

  constructor(private readonly sandbox: Sandbox) {
    this.data = path.join(sandbox.home, "editor");
  }

  /** Returns the address at which it listens. */
  async start(): Promise<string> {
    writeFiles(this.data, { "User/settings.json": JSON.stringify(settings) });
    const tools = given("PATHRULE_E2E_TOOLS");
    const program = path.join(tools, "code-server");
    const folders = ["--user-data-dir", this.data, "--extensions-dir", path.join(this.data, "extensions")];
    // The launcher takes the first node on PATH, and needs the one installed with it.
    const env = { ...this.sandbox.env, PATH: [this.sandbox.env.PATH, tools].join(path.delimiter), EXTENSIONS_GALLERY: "{}" };
    const options = { env, cwd: this.sandbox.home };
    execFileSync(program, [...folders, "--install-extension", given("PATHRULE_E2E_VSIX")], options);

    const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-proxy", "--disable-telemetry", "--disable-update-check"];
    const child = spawn(program, [...folders, ...flags], { ...options, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    this.process = child;
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += String(chunk)));
    return eventually(() => {
      const address = /listening on (http:\/\/[\d.:]+)/.exec(output)?.[1];
      assert(address, `code-server did not start:\n${output}`);
      return address;
    });
  }

  setMachineSettings(values: object): void {
    writeFiles(this.data, { "Machine/settings.json": JSON.stringify(values) });
  }

  /** The files under its data folder whose path matches. */
  find(pattern: RegExp): string[] {
    const names = fs.readdirSync(this.data, { recursive: true, encoding: "utf8" });
    return names.filter((name) => pattern.test(name)).map((name) => path.join(this.data, name));
  }

  /** The ids of the language servers that this editor has started: those in its process group. */
  languageServers(): number[] {
    return fs.readdirSync("/proc").map(Number).filter((id) => {
      try {
        const group = /\) \S+ \d+ (\d+)/.exec(fs.readFileSync(`/proc/${String(id)}/stat`, "utf8"))?.[1];
        return Number(group) === this.process?.pid && fs.readFileSync(`/proc/${String(id)}/cmdline`, "utf8").endsWith("pathrule\0lsp\0");
      } catch {
        return false; // not a process, or one that has just ended
      }
    });
  }

  async stop(): Promise<void> {
    if (this.process?.pid === undefined || this.process.exitCode !== null) return;
    process.kill(-this.process.pid, "SIGKILL");
    await once(this.process, "exit");
  }
}
