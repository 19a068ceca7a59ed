dataset_name: format-1
feature_data:
- name: feat
  domain: node
  format: numpy
  path: data/20261225T190415-b1446d96/feature-0.npy
tasks:
- name: node_classification
  num_classes: 2
  train_set:
  - data:
    - name: seeds
      format: numpy
      path: data/20261225T190415-b1446d96/task-0-train-seeds.npy
    - name: labels
      format: numpy
      path: data/20261225T190415-b1446d96/task-0-train-labels.npy
  validation_set:
  - data:
    - name: seeds
      format: numpy
      path: data/20261225T190415-b1446d96/task-0-validation-seeds.npy
    - name: labels
      format: numpy
      path: data/20261225T190415-b1446d96/task-0-validation-labels.npy
  test_set:
  - data:
    - name: seeds
      format: numpy
      path: data/20261225T190415-b1446d96/task-0-test-seeds.npy
    - name: labels
      format: numpy
      path: data/20261225T190415-b1446d96/task-0-test-labels.npy
graph:
  nodes:
  - num: 4
  edges:
  - format: numpy
    path: data/20261225T190415-b1446d96/coo.npy
