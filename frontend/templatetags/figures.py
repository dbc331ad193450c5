from datetime import datetime

from django import template

from labelling.analysis.report import wording

register = template.Library()

for formatter in (
    wording.counted,
    wording.decimal,
    wording.interval,
    wording.p_value,
    wording.percent,
    wording.points,
):
    register.filter(formatter)


@register.filter
def moment(iso_time: str) -> str:
    return f"{datetime.fromisoformat(iso_time):%d %b, %H:%M} UTC".lstrip("0")
