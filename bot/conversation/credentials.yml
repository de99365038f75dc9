# The bot talks to Rasa over its REST channel, and needs no other.
rest:
