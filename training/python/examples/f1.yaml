# RelBench's rel-f1 database and its three driver tasks, from the CSV files of the Ergast Formula 1
# database. Put this file in their folder, and run: graphfeed preprocess f1.yaml --out f1
name: rel-f1
defaults: {'null': '\N'}
# The graph ends where the test period begins. Labels still come from later rows.
cut_at: 2010-01-01
split: {time: [2005-01-01, 2010-01-01]}

nodes:
  - {type: circuits, path: circuits.csv, id: circuitId, features: auto}
  - {type: constructors, path: constructors.csv, id: constructorId, features: auto}
  - {type: drivers, path: drivers.csv, id: driverId, features: auto}
  - {type: races, path: races.csv, id: raceId, features: auto, time: [date, time],
     references: {circuitId: circuits}}
  - {type: results, path: results.csv, id: resultId, features: auto, time_from: raceId,
     references: {raceId: races, driverId: drivers, constructorId: constructors}}
  - {type: qualifying, path: qualifying.csv, id: qualifyId, features: auto, time_from: raceId,
     time_offset: -1d, references: {raceId: races, driverId: drivers, constructorId: constructors}}
  - {type: standings, path: driver_standings.csv, id: driverStandingsId, features: auto,
     time_from: raceId, references: {raceId: races, driverId: drivers}}
  - {type: constructor_results, path: constructor_results.csv, id: constructorResultsId,
     features: auto, time_from: raceId, references: {raceId: races, constructorId: constructors}}
  - {type: constructor_standings, path: constructor_standings.csv, id: constructorStandingsId,
     features: auto, time_from: raceId, references: {raceId: races, constructorId: constructors}}

tasks:
  # Will a driver who races in the next 30 days fail to finish?
  - {name: driver-dnf, kind: classification, type: drivers, from: results, window: 30d,
     label: any(statusId != 1), entities: active, eval_times: 40}
  # Will they qualify in the top three? RelBench also counts the window around the table's first row.
  - {name: driver-top3, kind: classification, type: drivers, from: qualifying, window: 30d,
     label: min(position) <= 3, entities: active, eval_times: 40, since: 1994-01-01}
  # Where will they finish on average, in the next 60 days?
  - {name: driver-position, kind: regression, type: drivers, from: results, window: 60d,
     label: mean(positionOrder), entities: active, eval_times: 40}
