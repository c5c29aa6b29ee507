# Ciardo and Tilgner's Kanban system: four cells, each with five cards. A part is machined in cell 1, then in
# cells 2 and 3 at once, and last in cell 4, and any cell may have to redo its work. It has 2,546,432 markings.
metamodel: petri
nodes:
  cards1: {is: Place, tokens: 5}
  working1: {is: Place}
  faulty1: {is: Place}
  done1: {is: Place}
  reject1: {is: Transition, takes: working1, gives: faulty1}
  redo1: {is: Transition, takes: faulty1, gives: working1}
  accept1: {is: Transition, takes: working1, gives: done1}

  cards2: {is: Place, tokens: 5}
  working2: {is: Place}
  faulty2: {is: Place}
  done2: {is: Place}
  reject2: {is: Transition, takes: working2, gives: faulty2}
  redo2: {is: Transition, takes: faulty2, gives: working2}
  accept2: {is: Transition, takes: working2, gives: done2}

  cards3: {is: Place, tokens: 5}
  working3: {is: Place}
  faulty3: {is: Place}
  done3: {is: Place}
  reject3: {is: Transition, takes: working3, gives: faulty3}
  redo3: {is: Transition, takes: faulty3, gives: working3}
  accept3: {is: Transition, takes: working3, gives: done3}

  cards4: {is: Place, tokens: 5}
  working4: {is: Place}
  faulty4: {is: Place}
  done4: {is: Place}
  reject4: {is: Transition, takes: working4, gives: faulty4}
  redo4: {is: Transition, takes: faulty4, gives: working4}
  accept4: {is: Transition, takes: working4, gives: done4}

  enter: {is: Transition, takes: cards1, gives: working1}
  split: {is: Transition, takes: [done1, cards2, cards3], gives: [cards1, working2, working3]}
  join: {is: Transition, takes: [done2, done3, cards4], gives: [cards2, cards3, working4]}
  leave: {is: Transition, takes: done4, gives: cards4}
