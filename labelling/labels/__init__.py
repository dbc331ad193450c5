"""Labels on their way in from files, and out of the database."""
