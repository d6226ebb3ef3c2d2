package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"sync"
)

// shelved is a shelf together with the way to see it on disk.
type shelved struct {
	shelf   shelf
	list    func() listing
	outline listing
	// trustOutline lets an unchanged outline stand for unchanged files.
	trustOutline bool
}

func (s *Store) shelve(shelf shelf, roots []string) *shelved {
	return &shelved{shelf: shelf, list: sync.OnceValue(func() listing { return s.list(roots) })}
}

func (sh *shelved) empty() bool {
	return sh.trustOutline && len(sh.outline) == 0 || !sh.trustOutline && len(sh.list()) == 0
}

// staleShelves returns those that the index does not hold as they are on disk.
func staleShelves(ctx context.Context, conn *sql.Conn, shelves []*shelved) []*shelved {
	var stamps, outlines [nestedShelf + 1]int64
	// An index with no tables yet fails here, and so is stale throughout.
	_ = eachRow(ctx, conn, func(row *sql.Rows) error {
		var shelf shelf
		var stamp, outline int64
		err := row.Scan(&shelf, &stamp, &outline)
		if shelf >= ruleShelf && shelf <= nestedShelf {
			stamps[shelf], outlines[shelf] = stamp, outline
		}
		return err
	}, "SELECT shelf, stamp, outline FROM shelves")
	return slices.DeleteFunc(slices.Clone(shelves), func(sh *shelved) bool {
		outlined := sh.outline.stamp().matches(outlines[sh.shelf])
		return outlined && (sh.trustOutline || sh.list().stamp().matches(stamps[sh.shelf]))
	})
}

// refresh parses the files of a shelf that changed, and drops those that went.
func (s *Store) refresh(ctx context.Context, conn *sql.Conn, sh *shelved) error {
	type row struct{ id, stamp int64 }
	outdated := map[string]row{}
	err := eachRow(ctx, conn, func(rows *sql.Rows) error {
		var source string
		var r row
		err := rows.Scan(&source, &r.id, &r.stamp)
		outdated[source] = r
		return err
	}, "SELECT source, id, stamp FROM files WHERE shelf = ?", sh.shelf)
	if err != nil {
		return err
	}
	var changed listing
	for _, file := range sh.list() {
		if file.stamp.matches(outdated[file.source].stamp) {
			delete(outdated, file.source)
		} else {
			changed = append(changed, file)
		}
	}
	w := writer{ctx: ctx, conn: conn, prepared: map[string]*sql.Stmt{}}
	defer w.close()
	for _, r := range outdated {
		w.exec("DELETE FROM files WHERE id = ?", r.id)
		w.exec("DELETE FROM nodes WHERE file = ?", r.id)
	}
	for _, file := range changed {
		e := s.parse(file.source)
		encoded, err := e.encode()
		if err != nil {
			return err
		}
		id := w.exec("INSERT INTO files(source, shelf, key, stamp, entry) VALUES(?, ?, ?, ?, ?)", e.Source, sh.shelf, e.key(), file.stamp.stored(), encoded)
		for _, node := range e.nodes() {
			// In lower case, since the file system may ignore it.
			w.exec("INSERT OR IGNORE INTO nodes VALUES(?, ?, ?, ?, ?)", strings.ToLower(node), id, e.key(), node, sh.shelf)
		}
	}
	w.exec("INSERT OR REPLACE INTO shelves VALUES(?, ?, ?)", sh.shelf, sh.list().stamp().stored(), sh.outline.stamp().stored())
	return w.err
}

// writer prepares each statement once, and keeps the first error.
type writer struct {
	ctx      context.Context
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
	err      error
}

// exec returns the id of the row that it inserted, if any.
func (w *writer) exec(query string, args ...any) (id int64) {
	if w.err == nil && w.prepared[query] == nil {
		w.prepared[query], w.err = w.conn.PrepareContext(w.ctx, query)
	}
	if w.err != nil {
		return 0
	}
	var result sql.Result
	if result, w.err = w.prepared[query].ExecContext(w.ctx, args...); w.err == nil {
		id, w.err = result.LastInsertId()
	}
	return id
}

func (w *writer) close() {
	for _, statement := range w.prepared {
		if statement != nil {
			statement.Close()
		}
	}
}
