"""“Movies for you”: a participant's ratings, recommendations and watchlist."""
