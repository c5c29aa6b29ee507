metamodel: x
doc: The definition view, after the block definition diagram of SysML.

programs:
  definitions:
    - DefineUsed
    - fill_blocks
    - all: DrawGeneralisation
    - all: DrawComposition
    - all: DrawUse

  fill_blocks: [all: NameBlock, all: FillBlock]

rules:
  DefineUsed:
    doc: The chosen classes, and all that they lead to.
    create: |
      (frame:target.Box {title: "definitions", is_composite: true, is_open: true})
    each:
      match: (class:Class)
      require: {match: "(user:Class)-[:chosen]->(user)-[:uses*]->(class)", injective: false}
      order: {min: rank(class)}
      create: |
        (frame)-[:holds]->(:target.Classifier {name: id(class)})-[:shows]->(class)

  DefineUnshown:
    doc: A class that no other view shows, such as a record, is a block on its own.
    match: (class:Class)-[:chosen]->(class)
    unless: |
      (:target.Box {depth: 0})-[:shows]->(class)
    order: {min: rank(class)}
    create: |
      (:target.Classifier {name: id(class)})-[:shows]->(class)

  NameBlock:
    match: (block:target.Classifier)-[:shows]->(class:Class)
    let:
      foreign: {count: "(:Class {imported: true})-[:body*]->(class)", injective: false}
    do: |
      block.title = `«${if class.partial { "partial " } else { "" }}${class.kind}»` + "\n" + class.name;
      block.is_foreign = foreign > 0;

  FillBlock:
    doc: Inherited members stay with their own class.
    match: (block:target.Classifier)-[:shows]->(class:Class)
    each:
      - let:
          section: {in: '["parameter", "value", "port"]'}
          lines:
            list: declaration_text(member)
            match: (class)-[listed:body]->(member:Declaration)
            where: x_section(member) == section
            order: {min: position(listed)}
        create: |
          (block)-[:sections]->(:target.Compartment {title: if lines.is_empty() { "" } else { section + "s" }, details: join(lines, "\n")})
      - let:
          kind: {in: '["Literal", "State", "Plan"]'}
          names:
            list: member.name
            match: (class)-[listed:body]->(member:Labelled)
            where: type_of(member) == kind
            order: {min: position(listed)}
        where: "!names.is_empty()"
        create: |
          (block)-[:sections]->(:target.Compartment {title: kind.to_lower() + "s", details: join(names, "\n")})

  DrawGeneralisation:
    match: |
      (special:target.Classifier)-[:shows]->(:Class)-[:body]->(extends:Extends)-[:of]->(:Class)
        <-[:shows]-(general:target.Classifier)
    injective: false
    order: {min: rank(extends)}
    create: |
      (special)-[:arrows {kind: "generalisation", details: headings(extends.modifiers)}]->(general)

  DrawComposition:
    doc: The parts of one class share an arrow.
    match: |
      (whole:target.Classifier)-[:shows]->(owner:Class)-[:body]->(first:Part)-[:of]->(class:Class)
        <-[:shows]-(piece:target.Classifier)
    injective: false
    let:
      parts: {list: part, match: "(owner)-[:body]->(part:Part)-[:of]->(class)", injective: false, order: {min: rank(part)}}
    where: parts[0] == first
    order: {min: rank(first)}
    create: |
      (whole)-[:arrows {kind: "composition", title: part_names(parts)}]->(piece)

  DrawUse:
    doc: Types and functions.
    match: (user:target.Classifier)-[:shows]->(owner:Class)-[:uses]->(class:Class)<-[:shows]-(used:target.Classifier)
    unless:
      - {match: "(owner)-[:bases]->(class)", injective: false}
      - {match: "(user)-[:arrows]->(used)", injective: false}
    order: {min: [rank(user), rank(used)]}
    create: |
      (user)-[:arrows {kind: "use"}]->(used)

functions: |
  fn part_names(parts) {
      let lines = [];
      for part in parts { lines.push(" " + sized_name(part)); }
      join(lines, "\n")
  }
