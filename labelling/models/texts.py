"""The texts a new study starts with. Its experimenter can edit them."""

CONSENT = """\
You will pick movies you know and say which other movies feel similar to them. There are no \
right answers, and you can stop whenever you like.

We keep your answers, their times, your survey and any movie ratings and watchlist under a random \
username. We do not store your name, email or IP address. The answers may be published, under that \
username, for research. Comments that you write go only to the researchers.

You can download your data, or withdraw, from your account page at any time."""

SURVEY_STATEMENTS = """\
The site was easy to use.
It was clear what I was asked to do.
I found it easy to decide whether two movies were similar.
I had enough information about each movie.
I liked that a judged movie was replaced at once.
I preferred searching for a movie to picking from the random shelf.
I discovered movies that I would like to watch.
I would play again."""

SURVEY_QUESTION = "Is there anything else you would like to tell us?"
