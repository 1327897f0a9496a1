"""What every command, click and form shares: the dispatcher, the context and cards."""
