metamodel: devs
nodes: {}
