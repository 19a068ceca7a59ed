# The demo's graph as a job file. From the repository's root:
#   ./graphfeed demo --tables examples/tables
#   ./graphfeed preprocess examples/papers.yaml --out papers
name: papers
nodes:
  - type: paper
    path: tables/papers.csv
    id: id
    label: topic
    features:
      - {name: feat, columns: [w0, w1, w2, w3, w4, w5, w6, w7]}
edges:
  - type: paper:cites:paper
    path: tables/citations.csv
    src: citing
    dst: cited
    undirected: true
