"""A message and its context in, typed requests out, without the chat model."""
