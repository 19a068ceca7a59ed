"""Two public databases become graphs through their keys, and SQLite says what those must hold."""

import os
import sqlite3
import subprocess
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
import yaml
from commands import Commands
from conftest import array_checksums
from real_data import DATA, Stored

pytestmark = pytest.mark.skipif("DATA" not in os.environ, reason="DATA names no data folder")
# The build fetches it for the Java tests.
H2 = Path.home() / ".m2/repository/com/h2database/h2/2.3.232/h2-2.3.232.jar"

SAKILA = """
- {type: actor, id: actor_id}
- {type: address, id: address_id, references: {city_id: city}}
- {type: category, id: category_id}
- {type: city, id: city_id, references: {country_id: country}}
- {type: country, id: country_id}
- {type: customer, id: customer_id, references: {store_id: store, address_id: address}}
- {type: film, id: film_id, references: {language_id: language, original_language_id: language}}
- {type: film_actor, id: [actor_id, film_id], references: {actor_id: actor, film_id: film}}
- {type: film_category, references: {film_id: film, category_id: category}}
- {type: inventory, id: inventory_id, references: {film_id: film, store_id: store}}
- {type: language, id: language_id}
- type: payment
  id: payment_id
  references: {customer_id: customer, staff_id: staff, rental_id: rental}
  time: payment_date
- type: rental
  id: rental_id
  references: {inventory_id: inventory, customer_id: customer, staff_id: staff}
  time: rental_date
- {type: staff, id: staff_id, references: {address_id: address, store_id: store}}
- {type: store, id: store_id, references: {manager_staff_id: staff, address_id: address}}
"""
F1 = """
- {type: circuits, id: circuitId}
- {type: constructors, id: constructorId}
- {type: drivers, id: driverId, tasks: [{name: all, kind: seeds, split: [1, 0, 0]}]}
- {type: races, id: raceId, references: {circuitId: circuits}, time: [date, time]}
- type: results
  id: resultId
  references: &entry {raceId: races, driverId: drivers, constructorId: constructors}
  time_from: raceId
- {type: qualifying, id: qualifyId, references: *entry, time_from: raceId, time_offset: -1d}
- type: driver_standings
  id: driverStandingsId
  references: {raceId: races, driverId: drivers}
  time_from: raceId
- type: constructor_results
  id: constructorResultsId
  references: &team {raceId: races, constructorId: constructors}
  time_from: raceId
- {type: constructor_standings, id: constructorStandingsId, references: *team, time_from: raceId}
"""


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    running = Commands(tmp_path_factory.mktemp("commands"))
    yield running
    running.close()


def build(commands, job, *flags):
    (commands.folder / "job.yaml").write_text(yaml.safe_dump(job))
    return Stored(commands.preprocess("job.yaml", "--no-dgl", *flags), None)


def from_files(folder, entries):
    """The entries with their paths, and the same files in SQLite, with every cell as text."""
    sql = sqlite3.connect(":memory:")
    located = [{**entry, "path": f"{DATA / folder / entry['type']}.csv"} for entry in entries]
    for entry in located:
        rows = pd.read_csv(entry["path"], dtype=str, keep_default_na=False, na_values=["", r"\N"])
        rows.to_sql(entry["type"], sql, index=False)
    return located, sql


def assert_follows_keys(graph, entries, sql):
    """Compares every node and edge. A row with no key is known only by its parent."""
    keys = {entry["type"]: entry.get("id") for entry in entries}
    edge_types = []
    for entry in entries:
        table, key = entry["type"], entry.get("id", "rowid")
        own = " || ',' || ".join(f"c.{part}" for part in (key if isinstance(key, list) else [key]))
        ids = [row for [row] in sql.execute(f"select {own} from {table} c")]
        assert len(graph.ids[table]) == len(ids) > 0
        assert "id" not in entry or set(graph.ids[table]) == set(ids)
        for column, parent in entry.get("references", {}).items():
            joined = f"{table} c join {parent} p on c.{column} = p.{keys[parent]}"
            pairs = sql.execute(f"select {own}, c.{column} from {joined}").fetchall()
            edge_types += [f"{table}:f2p_{column}:{parent}", f"{parent}:rev_f2p_{column}:{table}"]
            up, down = (graph.edges(name) for name in edge_types[-2:])
            found = Counter(zip(up.src, up.dst, strict=True))
            assert found == Counter(zip(down.dst, down.src, strict=True))
            assert Counter(up.dst) == Counter(row for _, row in pairs)
            assert "id" not in entry or found == Counter(pairs)
    assert [one["name"] for one in graph.manifest["edge_types"]] == sorted(edge_types)


def test_sakila_from_files_and_through_jdbc(commands):
    entries = yaml.safe_load(SAKILA)
    located, sql = from_files("sakila", entries)
    graph = build(commands, {"nodes": located})
    assert_follows_keys(graph, entries, sql)

    script = commands.folder / "sakila.sql"
    with script.open("w") as statements:
        for entry in located:
            types = {column: "int" for column in entry.get("references", {})}
            types |= {f"{entry['type']}_id": "int", entry.get("time"): "timestamp"}
            header = pd.read_csv(entry["path"], nrows=0)
            columns = ", ".join(f"{name} {types.get(name, 'varchar')}" for name in header)
            rows = f"select * from csvread('{entry['path']}')"
            print(f"create table {entry['type']} ({columns}) as {rows};", file=statements)
    url = f"jdbc:h2:{commands.folder / 'sakila'}"
    login = ["-url", url, "-user", "reader", "-password", "sesame"]
    subprocess.run(
        ["java", "-cp", H2, "org.h2.tools.RunScript", *login, "-script", script], check=True
    )
    (commands.folder / "secret").write_text("sesame\n")
    job = {
        "defaults": {"format": "jdbc", "url": url, "user": "reader", "password_file": "secret"},
        "nodes": [{**entry, "table": entry["type"]} for entry in entries],
    }
    through_jdbc = build(commands, job, "--jars", H2)
    assert array_checksums(through_jdbc.path) == array_checksums(graph.path)
    assert "sesame" not in commands.log.read_text() + str(through_jdbc.manifest)


def test_f1_is_cut_and_a_row_is_seen_from_its_own_time(commands):
    entries = yaml.safe_load(F1)
    located, sql = from_files("f1-ergast", entries)
    job = {"defaults": {"null": r"\N"}, "time_unit": "seconds", "nodes": located}
    graph = build(commands, job, "--cut-at=2010-01-01")

    start = "date || ' ' || coalesce(time, '00:00:00')"
    starts = f"select raceId, cast(strftime('%s', {start}) as int) start from races"
    sql.execute(f"create table starts as {starts}")
    times = {}
    for entry in entries[3:]:
        table, shift = entry["type"], 86400 * ("time_offset" in entry)
        timed = f"select {entry['id']}, start - {shift} from {table} join starts using (raceId)"
        cut = pd.Timestamp("2010-01-01").timestamp()
        times[table] = {row: time for row, time in sql.execute(timed) if time <= cut}
        late = f"select raceId from starts where start - {shift} > {cut}"
        sql.execute(f"delete from {table} where raceId in ({late})")
        stored = graph.feature(table, "timestamp").ravel()
        assert dict(zip(graph.ids[table], stored, strict=True)) == times[table]
    assert_follows_keys(graph, entries, sql)

    # The qualifying for this race has been held, and the race has not.
    now = times["races"]["1"] - 1
    flags = ["--task=all", "--batch-size=1000", "--fanout=-1,-1", f"--as-of={now}"]
    [batch] = commands.batches(graph.path, *flags)
    for table in ("results", "qualifying", "driver_standings", "races"):
        seen = set(graph.ids[table][batch[f"{table}/nodes"]])
        assert seen == {row for row, time in times[table].items() if time <= now}
