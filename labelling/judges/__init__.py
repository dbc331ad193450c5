"""Machine judges: the pairs for them, their files, and asking one."""
