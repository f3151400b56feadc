"""The parts of `agent.answer()`: its dependencies, one question in progress, and the two ways to use a model."""
