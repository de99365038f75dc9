"""Messages from and to chat services, with nothing lost and nothing said twice."""
