"""The process that `sandbox.run_sql` starts. It imports nothing from the package, so that it starts quickly."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

_LOCKED = {
    "enable_external_access": "false",
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "python_enable_replacements": "false",
    "lock_configuration": "true",
}


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _nodes(child)


def _allowed(db: duckdb.DuckDBPyConnection, sql: str) -> bool:
    """One SELECT with no table function, no built-in view and no function that reads a setting."""
    if len(db.extract_statements(sql)) != 1:
        return False
    literal = sql.replace("'", "''")  # a bound parameter would make DuckDB import pandas
    tree = json.loads(db.execute(f"SELECT json_serialize_sql('{literal}')").fetchall()[0][0])
    views = {name for (name,) in db.execute("SELECT view_name FROM duckdb_views() WHERE internal").fetchall()}
    for node in _nodes(tree):
        names = {str(value).lower() for key, value in node.items() if key.endswith("name") and isinstance(value, str)}
        if node.get("type") in ("TABLE_FUNCTION", "SHOW_REF") or (node.get("type") == "BASE_TABLE" and names & views):
            return False
        if node.get("class") == "FUNCTION" and any(
            name.startswith(("current_setting", "getenv", "getvariable", "json_serialize", "pg_")) for name in names
        ):
            return False
    return not tree["error"]


def _without_semicolon(sql: str) -> str:
    """One statement without its final semicolon: with a comment after that, DuckDB cannot add a limit."""
    data = sql.encode()
    ends = [at for at, kind in duckdb.tokenize(sql) if kind.name == "operator" and data[at : at + 1] == b";"]
    return data[: ends[0]].decode() if ends else sql


def main(folder: Path, rows: int) -> None:
    db = duckdb.connect(config={"threads": 1, "memory_limit": "400MB", "temp_directory": ""})
    db.register("lexicon", pa.ipc.open_file(str(folder / "lexicon")).read_all())
    for name, value in _LOCKED.items():
        db.execute(f"SET {name} = {value}")
    sql = (folder / "query").read_text(encoding="utf-8")
    (folder / "started").touch()
    try:
        if not _allowed(db, sql):
            sys.exit(3)
        result = db.sql(_without_semicolon(sql)).limit(rows).to_arrow_table()
    except duckdb.Error as error:
        (folder / "error").write_text(json.dumps([type(error).__name__, str(error)]), encoding="utf-8")
        return
    with pa.ipc.new_file(str(folder / "result"), result.schema) as writer:
        writer.write_table(result)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
