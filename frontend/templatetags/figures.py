from django import template

from labelling.analysis.report import wording

register = template.Library()

for formatter in (
    wording.counted,
    wording.decimal,
    wording.interval,
    wording.moment,
    wording.percent,
):
    register.filter(formatter)
