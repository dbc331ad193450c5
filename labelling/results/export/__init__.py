"""A study's data and results as files. Only `contents` and `schema` are light to import."""
