"""Long work, run by a Celery worker and recorded in the database."""
