version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, misspell, modernize, nolintlint, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [revive]
        text: exported
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [pathrule]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  build-tags: [e2e]
  allow-serial-runners: true
