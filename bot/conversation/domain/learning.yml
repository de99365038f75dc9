version: "3.1"

intents:
  - record
  - tried
  - undo
  - review
  - admin

slots:
  # The case that is being recorded, and how far it has come.
  draft: &remembered
    type: any
    influence_conversation: false
    mappings:
      - type: custom
  # The ids of the waiting records that a supervisor was last shown.
  reviewing: {<<: *remembered}

actions:
  - action_record
  - action_tried
  - action_undo
  - action_review
  - action_admin
