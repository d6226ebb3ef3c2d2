// A small repository with rules in each state.

function item(header: string, body: string): string {
  return `---\n${header}\n---\n${body}\n`;
}

/** A title that would be an icon and a command's link, were it not kept as text. */
export const markupTitle = "Use $(zap) [tokens](command:workbench.action.closeFolder)";

export const shop = {
  "api/orders.go": `package api

import (
\t"database/sql"
\t"net/http"
)

// Orders lists the customer's orders.
func (s *Server) Orders(w http.ResponseWriter, r *http.Request) {
\tdb, err := sql.Open("pgx", s.dsn)
\tif err != nil {
\t\ts.fail(w, err)
\t\treturn
\t}
\tdefer db.Close()

\torders, err := listOrders(r.Context(), db, customerOf(r))
\tif err != nil {
\t\ts.fail(w, err)
\t\treturn
\t}
\ts.reply(w, orders)
}
`,
  "db/migrations/001_orders.sql": "create table orders (id bigint primary key);\n",
  "web/theme.css": "a {\n  color: #3366ff;\n}\n",
  ".pathrule/rules/use-the-store.md": item(
    `title: Handlers use the store
path: /api
priority: high
enforcement: strict
checks:
  - forbid: 'sql\\.Open\\('
    in: code
    message: Call store.Open, which pools connections.
    fix: store.Open(`,
    "A handler that opens its own connection skips the pool and the tenant filter.\nReach the database through `store`.",
  ),
  ".pathrule/rules/wrap-errors.md": item("title: Wrap every error\npath: /api", "Say what was being done."),
  ".pathrule/rules/small-changes.md": item("title: Keep changes small", "One topic for each pull request."),
  ".pathrule/rules/keep-migrations.md": item(
    "title: Never edit a migration\npath: /db/migrations\nenforcement: strict\nchecks:\n  - protect: existing",
    "Add a new one.",
  ),
  ".pathrule/rules/design-tokens.md": item(
    `title: ${markupTitle}\npath: /web\nenforcement: strict\nchecks:\n  - forbid: '#[0-9a-f]{6}'\n    message: Take colours from the tokens.`,
    "Dark mode depends on it.",
  ),
  ".pathrule/memories/cents.md": item("title: Prices are in cents\npath: /api", "Only the web app formats them."),
  ".pathrule/skills/add-endpoint/SKILL.md": item("name: add-endpoint\ntitle: Add an endpoint\ndescription: Use for a new route.\npath: /api", "Start with its test."),
};
