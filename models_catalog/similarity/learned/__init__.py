"""The model that is trained on judged pairs. Nothing here knows where they came from."""
