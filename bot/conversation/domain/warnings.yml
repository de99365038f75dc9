version: "3.1"

intents:
  - forecast
  - warnings
  - subscribe
  - unsubscribe

actions:
  - action_forecast
  - action_warnings
  - action_subscribe
  - action_unsubscribe
