version: "3.1"

rules:
  - rule: forecast
    steps:
      - intent: forecast
      - action: action_forecast
  - rule: warnings
    steps:
      - intent: warnings
      - action: action_warnings
  - rule: subscribe
    steps:
      - intent: subscribe
      - action: action_subscribe
  - rule: unsubscribe
    steps:
      - intent: unsubscribe
      - action: action_unsubscribe
