"""How a decision tree chooses a question: the reference library and the checks."""
