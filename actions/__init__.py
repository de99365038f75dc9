"""What the bot does for each intent, as Rasa SDK actions."""
