"""Reading the files in which people bring their models: lists, or vectors."""
