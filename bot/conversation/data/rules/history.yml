version: "3.1"

rules:
  - rule: history
    steps:
      - intent: history
      - action: action_history
