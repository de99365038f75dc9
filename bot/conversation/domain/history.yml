version: "3.1"

intents:
  - history

slots:
  # The last history query, which a follow-up amends, and the row at which "more" goes on.
  history_last:
    type: any
    influence_conversation: false
    mappings:
      - type: custom

actions:
  - action_history
