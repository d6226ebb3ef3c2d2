// A throwaway home, with scratch repositories in it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export function given(name: string): string {
  const value = process.env[name];
  assert(value, `${name} is not set; run "task e2e:vscode"`);
  return value;
}

export function which(program: string): string {
  const found = given("PATH").split(path.delimiter).map((folder) => path.join(folder, program)).find((file) => fs.existsSync(file));
  assert(found, `${program} is not on PATH`);
  return found;
}

export function writeFiles(root: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
}

export class Sandbox {
  readonly home: string;
  /** All that a program started here inherits. No pathrule is on its PATH. */
  readonly env: Record<string, string>;

  constructor() {
    assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"], "these tests run only inside e2e/isolate.sh");
    this.home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pathrule-")));
    const bin = path.join(this.home, ".local/bin");
    fs.mkdirSync(bin, { recursive: true });
    for (const program of ["git", "sh", "bash", "env", "dirname", "uname", "readlink"]) {
      fs.symlinkSync(which(program), path.join(bin, program));
    }
    writeFiles(this.home, {
      ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
      // VS Code gives extensions the PATH of a login shell, which /etc/profile resets.
      ".profile": 'PATH="$HOME/.local/bin"\n',
    });
    this.env = { HOME: this.home, TMPDIR: this.home, LANG: "C.UTF-8", PATH: bin, SHELL: which("sh"), GIT_CONFIG_NOSYSTEM: "1" };
  }

  run(cwd: string, program: string, ...args: string[]): string {
    return execFileSync(program, args, { cwd, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  /** Commits the files and the approvals of the named rules, and returns the repository's root. */
  repository(name: string, files: Record<string, string>, ...approved: string[]): string {
    const root = path.join(this.home, name);
    writeFiles(root, files);
    this.run(root, "git", "init");
    for (const id of approved) this.run(root, given("PATHRULE_E2E_BINARY"), "approve", "--yes", id);
    this.run(root, "git", "add", ".");
    this.run(root, "git", "commit", "--message", "Start");
    return root;
  }

  remove(): void {
    fs.rmSync(this.home, { recursive: true, maxRetries: 10 });
  }
}
