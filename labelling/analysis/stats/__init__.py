"""Statistics as plain functions over arrays. docs/method.md explains each."""
