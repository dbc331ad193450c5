from django import template
from django.utils.html import format_html

from models_catalog.models import Movie

register = template.Library()


@register.simple_tag
def poster(movie: Movie) -> str:
    """The movie's image, over a poster that js/poster.js draws in case there is none."""
    return format_html(
        '<movie-poster data-id="{}" data-title="{}" data-image="{}"></movie-poster>',
        movie.id,
        movie.title,
        movie.poster_url,
    )
