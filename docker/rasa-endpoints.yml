action_endpoint:
  url: http://bot:5005/webhook
