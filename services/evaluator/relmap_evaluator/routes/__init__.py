"""The evaluator's HTTP routes."""
