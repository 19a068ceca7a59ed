dataset_name: shop
feature_data:
- type: item
  name: x
  domain: node
  format: numpy
  path: data/20261231T112506-2b1c1f47/feature-0.npy
- type: item
  name: timestamp
  domain: node
  format: numpy
  path: data/20261231T112506-2b1c1f47/feature-1.npy
- type: user
  name: number
  domain: node
  format: numpy
  path: data/20261231T112506-2b1c1f47/feature-2.npy
- type: user
  name: active
  domain: node
  format: numpy
  path: data/20261231T112506-2b1c1f47/feature-3.npy
- type: user
  name: timestamp
  domain: node
  format: numpy
  path: data/20261231T112506-2b1c1f47/feature-4.npy
- type: item:bought_by:user
  name: weight
  domain: edge
  format: numpy
  path: data/20261231T112506-2b1c1f47/feature-5.npy
- type: item:bought_by:user
  name: stars
  domain: edge
  format: numpy
  path: data/20261231T112506-2b1c1f47/feature-6.npy
- type: item:bought_by:user
  name: timestamp
  domain: edge
  format: numpy
  path: data/20261231T112506-2b1c1f47/feature-7.npy
- type: user:buys:item
  name: weight
  domain: edge
  format: numpy
  path: data/20261231T112506-2b1c1f47/feature-8.npy
- type: user:buys:item
  name: stars
  domain: edge
  format: numpy
  path: data/20261231T112506-2b1c1f47/feature-9.npy
- type: user:buys:item
  name: timestamp
  domain: edge
  format: numpy
  path: data/20261231T112506-2b1c1f47/feature-10.npy
tasks:
- name: tier
  num_classes: 3
  train_set:
  - type: user
    data:
    - name: seeds
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-0-train-seeds.npy
    - name: labels
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-0-train-labels.npy
    - name: timestamp
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-0-train-times.npy
  validation_set:
  - type: user
    data:
    - name: seeds
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-0-validation-seeds.npy
    - name: labels
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-0-validation-labels.npy
    - name: timestamp
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-0-validation-times.npy
  test_set:
  - type: user
    data:
    - name: seeds
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-0-test-seeds.npy
    - name: labels
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-0-test-labels.npy
    - name: timestamp
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-0-test-times.npy
- name: next
  train_set:
  - type: user:buys:item
    data:
    - name: seeds
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-1-train-seeds.npy
    - name: timestamp
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-1-train-times.npy
  validation_set:
  - type: user:buys:item
    data:
    - name: seeds
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-1-validation-seeds.npy
    - name: timestamp
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-1-validation-times.npy
  test_set:
  - type: user:buys:item
    data:
    - name: seeds
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-1-test-seeds.npy
    - name: timestamp
      format: numpy
      path: data/20261231T112506-2b1c1f47/task-1-test-times.npy
graph_topology:
  type: FusedCSCSamplingGraph
  path: data/20261231T112506-2b1c1f47/graph.pt
include_original_edge_id: true
