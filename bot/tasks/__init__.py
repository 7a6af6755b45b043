"""Work on the workspace: look, decide, act, and read the result."""
