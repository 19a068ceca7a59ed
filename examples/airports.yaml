# The demo's graph: ./graphfeed preprocess examples/airports.yaml --out airports
name: usa-airports
nodes:
  - type: airport
    path: ../cli/src/main/resources/io/graphfeed/cli/usa-airports/labels-usa-airports.txt
    id: node
    label: label
edges:
  - type: airport:edge:airport
    path: ../cli/src/main/resources/io/graphfeed/cli/usa-airports/usa-airports.edgelist
    undirected: true
