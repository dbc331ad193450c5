class InputError(Exception):
    """What was asked cannot be done. The message is for the user: the cause, then the fix."""
