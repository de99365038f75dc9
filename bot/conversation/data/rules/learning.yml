version: "3.1"

# record comes last: while it waits for a repair to be told, it claims any text that the others do not.
rules:
  - rule: tried
    steps:
      - intent: tried
      - action: action_tried
  - rule: undo
    steps:
      - intent: undo
      - action: action_undo
  - rule: review
    steps:
      - intent: review
      - action: action_review
  - rule: admin
    steps:
      - intent: admin
      - action: action_admin
  - rule: record
    steps:
      - intent: record
      - action: action_record
