metamodel: metamodel.yaml
doc: Removes leaves from a binary tree.
imports: [leaves.yaml]
programs:
  build: binary_tree
