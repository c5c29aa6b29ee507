# A model is a graph. Each node has an id and, in `is`, a type. Its other keys are attributes and edges.
metamodel: metamodel.yaml

nodes:
  design: {is: Task, days: 2}
  build: {is: Task, days: 4, after: design}
  manual: {is: Task, days: 3, after: design}
  release: {is: Task, after: [build, manual]}

  first: {is: Worker}
  second: {is: Worker}
