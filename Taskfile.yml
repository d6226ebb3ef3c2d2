version: "3"

tasks:
  build:
    desc: Build bin/pathrule
    env:
      CGO_ENABLED: "0"
    cmds:
      - go build -o bin/pathrule{{exeExt}} ./cmd/pathrule

  test:
    desc: Run the tests that need only Go and git
    cmds:
      - go test {{.CLI_ARGS}} ./...

  fuzz:
    desc: Give each fuzz target a short run; `task fuzz -- 1m` sets its length
    cmds:
      - tools/fuzz.sh {{.CLI_ARGS}}

  lint:
    desc: Lint and vet all Go code, tests included
    cmds:
      - tools=$(tools/install.sh golangci-lint) && "$tools/golangci-lint" run ./...
      - go vet -tags e2e ./...

  rules:
    desc: Hold this repository to its own rules in .pathrule/
    deps: [build]
    cmds:
      - bin/pathrule{{exeExt}} check --fail-on-warning
      - bin/pathrule{{exeExt}} lint --fail-on-warning

  sarif:
    desc: Validate the SARIF output against the standard's schema, which npm fetches
    cmds:
      - go test -tags e2e -count=1 ./internal/annotate

  e2e:
    desc: Test against the real Claude Code, Codex, Copilot and Neovim (Linux)
    deps: [build]
    env:
      PATHRULE_E2E_BINARY: "{{.ROOT_DIR}}/bin/pathrule"
    cmds:
      - |
        tools=$(tools/install.sh claude codex copilot nvim) &&
        PATHRULE_E2E_TOOLS=$tools go test -tags e2e -count=1 -timeout 20m -exec "'$PWD/e2e/isolate.sh'" ./e2e {{.CLI_ARGS}}

  bench:
    desc: Time the hook, check and the language server against their targets (Linux)
    deps: [build]
    env:
      CGO_ENABLED: "0"
    cmds:
      - go build -o bin/ ./tools/bench ./tools/bench/empty
      - go test -c -o bin/lsp.test ./lsp
      - tools=$(tools/install.sh node cc-safety-net rg) && PATH="$tools:$PATH" e2e/isolate.sh bin/bench {{.CLI_ARGS}}
