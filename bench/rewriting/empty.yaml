metamodel: metamodel.yaml
nodes: {}
