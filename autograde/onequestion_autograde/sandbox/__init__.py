"""Runs student code in a fresh, confined process. docs/safety.md says what that protects."""
