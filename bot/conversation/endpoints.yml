# Where `faultbot serve` listens.
action_endpoint:
  url: http://127.0.0.1:5005/webhook
