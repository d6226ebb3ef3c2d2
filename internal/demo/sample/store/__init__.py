import psycopg

_pool = {}


def connect(dsn):
    if dsn not in _pool:
        _pool[dsn] = psycopg.connect(dsn)
    return _pool[dsn]
