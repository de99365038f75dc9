version: "3.1"

slots:
  # What was told about the fault since it was described: answers to questions, and causes that were tried.
  told:
    type: any
    influence_conversation: false
    mappings:
      - type: custom
