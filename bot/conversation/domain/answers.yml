version: "3.1"

intents:
  - diagnose
  - repair
  - code
  - case
  - more
  - greet
  - help
  - other
  - whoami
  - answer

# A plain alias would not do: Rasa changes each slot as it reads it.
slots:
  # "en" or "zh": that of the last message that showed one.
  language: &remembered
    type: any
    influence_conversation: false
    mappings:
      - type: custom
  # The intent of the last turn that was no aside.
  subject: {<<: *remembered}
  # The question that the bot asked, and which intent takes its answer.
  awaiting: {<<: *remembered}
  # The id of the asset being talked about.
  asset: {<<: *remembered}
  # The fault, as it was described.
  fault: {<<: *remembered}
  # The cards that were shown for it.
  shown: {<<: *remembered}
  # The rank of the one that was just opened: what "it" and "that" mean.
  picked: {<<: *remembered}
  # Those that did not fit, for "more".
  unshown: {<<: *remembered}

actions:
  - action_diagnose
  - action_repair
  - action_code
  - action_case
  - action_more
  - action_greet
  - action_help
  - action_other
  - action_whoami
  - action_answer

# Every message starts a new session in Rasa, whose calls would otherwise grow with the conversation.
# The bot keeps the slots for a shift, and sends them along.
session_config:
  session_expiration_time: 0.00001 # minutes
  carry_over_slots_to_new_session: false
