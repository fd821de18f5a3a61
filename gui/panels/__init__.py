"""The parts of the window. Each talks to the workspace alone."""
