version: "3.1"

# One rule an intent, one action a rule. The flow lives in the actions, so Rasa and the in-process dialogue agree.
rules:
  - rule: diagnose
    steps:
      - intent: diagnose
      - action: action_diagnose
  - rule: repair
    steps:
      - intent: repair
      - action: action_repair
  - rule: code
    steps:
      - intent: code
      - action: action_code
  - rule: case
    steps:
      - intent: case
      - action: action_case
  - rule: more
    steps:
      - intent: more
      - action: action_more
  - rule: greet
    steps:
      - intent: greet
      - action: action_greet
  - rule: help
    steps:
      - intent: help
      - action: action_help
  - rule: other
    steps:
      - intent: other
      - action: action_other
  - rule: whoami
    steps:
      - intent: whoami
      - action: action_whoami
  - rule: answer
    steps:
      - intent: answer
      - action: action_answer
