import store


def orders():
    db = store.connect(DSN)
    return db.execute("select id, total from orders")
