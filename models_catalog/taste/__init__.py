"""Models of one person's taste, after Alspector, Kolcz and Karunanithi (1998)."""
