"""The texts a new study starts with. Its experimenter can edit them."""

from models_catalog.models import catalogue_noun, is_own_catalogue

CONSENT = """\
You will pick {noun.plural} you know and say which other {noun.plural} feel similar to them. \
There are no right answers, and you can stop whenever you like.

We keep your answers, their times{rest} under a random username. We do not store your name, email \
or IP address. The answers may be published, under that username, for research. Comments that you \
write go only to the researchers.

You can download your data, or withdraw, from your account page at any time."""

SURVEY_STATEMENTS = """\
The site was easy to use.
It was clear what I was asked to do.
I found it easy to decide whether two {noun.plural} were similar.
I had enough information about each {noun}.
I liked that a judged {noun} was replaced at once.
I preferred searching for {noun.a} to picking from the random shelf.
I discovered {noun.plural} that I would like to {enjoy}.
I would play again."""

SURVEY_QUESTION = "Is there anything else you would like to tell us?"


def consent() -> str:
    with_marks = ", your survey and any movie ratings and watchlist"
    rest = " and your survey" if is_own_catalogue() else with_marks
    return CONSENT.format(noun=catalogue_noun(), rest=rest)


def survey_statements() -> str:
    enjoy = "know better" if is_own_catalogue() else "watch"
    return SURVEY_STATEMENTS.format(noun=catalogue_noun(), enjoy=enjoy)
