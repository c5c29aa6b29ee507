metamodel: metamodel.yaml
doc: Removes leaves from a list, from its old end.
imports: [leaves.yaml]
programs:
  build: reversed_list
